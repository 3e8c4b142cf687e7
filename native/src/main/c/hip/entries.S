// Every symbol of libamdhip64, under its version. Each hands its name and argument words to a function of library.c.

#include "protocol.h"

// Without it the linker names the compiler's temporary file, and no two builds are alike.
    .file "entries.S"

    .macro entries handler, version, names:vararg
    .irp name, \names
    .section .rodata
1:  .asciz "\name"
    .text
    .globl \name
    .type \name, @function
    .symver \name, \name@@@\version
\name:
    lea 1b(%rip), %r10
    lea \handler(%rip), %r11
    jmp enter
    .endr
    .endm

// Lays the six register arguments and the first stack arguments side by side, and calls r11(r10, words).
    .text
enter:
    .cfi_startproc
    .rept ARGUMENT_WORDS - 6
    push 8 * (ARGUMENT_WORDS - 6)(%rsp)
    .cfi_adjust_cfa_offset 8
    .endr
    // The last push only aligns the stack.
    .irp register, r9, r8, rcx, rdx, rsi, rdi, rdi
    push %\register
    .cfi_adjust_cfa_offset 8
    .endr
    mov %r10, %rdi
    lea 8(%rsp), %rsi
    call *%r11
    add $8 * (ARGUMENT_WORDS + 1), %rsp
    .cfi_adjust_cfa_offset -8 * (ARGUMENT_WORDS + 1)
    ret
    .cfi_endproc

// Host code that an old clang built takes its half-precision conversions from HIP's library.
    .globl __gnu_h2f_ieee, __gnu_f2h_ieee
    .type __gnu_h2f_ieee, @function
    .type __gnu_f2h_ieee, @function
    .symver __gnu_h2f_ieee, __gnu_h2f_ieee@@@hip_4.2
    .symver __gnu_f2h_ieee, __gnu_f2h_ieee@@@hip_4.2
__gnu_h2f_ieee:
    vmovd %edi, %xmm0
    vcvtph2ps %xmm0, %xmm0
    ret
__gnu_f2h_ieee:
    vcvtps2ph $0, %xmm0, %xmm0
    vpextrw $0, %xmm0, %eax
    ret

    entries call_compiler, hip_4.2, hiprtcAddNameExpression, hiprtcCompileProgram, hiprtcCreateProgram
    entries call_compiler, hip_4.2, hiprtcDestroyProgram, hiprtcGetCode, hiprtcGetCodeSize, hiprtcGetErrorString
    entries call_compiler, hip_4.2, hiprtcGetLoweredName, hiprtcGetProgramLog, hiprtcGetProgramLogSize
    entries call_compiler, hip_4.2, hiprtcLinkAddData, hiprtcLinkAddFile, hiprtcLinkComplete, hiprtcLinkCreate
    entries call_compiler, hip_4.2, hiprtcLinkDestroy, hiprtcVersion
    entries call_compiler, hip_5.3, hiprtcGetBitcode, hiprtcGetBitcodeSize

    entries note_registration, hip_4.2, __hipRegisterFatBinary, __hipRegisterFunction, __hipRegisterSurface
    entries note_registration, hip_4.2, __hipRegisterTexture, __hipRegisterVar, __hipUnregisterFatBinary

    entries peek_error, hip_4.2, hipPeekAtLastError

    entries pop_configuration, hip_4.2, __hipPopCallConfiguration

    entries push_configuration, hip_4.2, __hipPushCallConfiguration

    entries take_error, hip_4.2, hipGetLastError
    entries take_error, hip_6.0, hipExtGetLastError

    entries forward, hip_4.2, _Z22hipCreateSurfaceObjectPP13__hip_surfacePK15hipResourceDesc
    entries forward, hip_4.2, _Z23hipDestroySurfaceObjectP13__hip_surface
    entries forward, hip_4.2, _Z24hipExtModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_j
    entries forward, hip_4.2, _Z24hipHccModuleLaunchKernelP18ihipModuleSymbol_tjjjjjjmP12ihipStream_tPPvS4_P11ihipEvent_tS6_
    entries forward, hip_4.2, _ZN8hip_impl22hipLaunchKernelGGLImplEmRK4dim3S2_jP12ihipStream_tPPv, __hipGetPCH
    entries forward, hip_4.2, __hipRegisterManagedVar, hipApiName, hipArray3DCreate, hipArrayCreate, hipBindTexture
    entries forward, hip_4.2, hipBindTexture2D, hipBindTextureToArray, hipBindTextureToMipmappedArray
    entries forward, hip_4.2, hipChooseDevice, hipChooseDeviceR0000, hipConfigureCall, hipCreateChannelDesc
    entries forward, hip_4.2, hipCreateSurfaceObject, hipCreateTextureObject, hipCtxCreate, hipCtxDestroy
    entries forward, hip_4.2, hipCtxDisablePeerAccess, hipCtxEnablePeerAccess, hipCtxGetApiVersion
    entries forward, hip_4.2, hipCtxGetCacheConfig, hipCtxGetCurrent, hipCtxGetDevice, hipCtxGetFlags
    entries forward, hip_4.2, hipCtxGetSharedMemConfig, hipCtxPopCurrent, hipCtxPushCurrent, hipCtxSetCacheConfig
    entries forward, hip_4.2, hipCtxSetCurrent, hipCtxSetSharedMemConfig, hipCtxSynchronize, hipDestroySurfaceObject
    entries forward, hip_4.2, hipDestroyTextureObject, hipDeviceCanAccessPeer, hipDeviceComputeCapability
    entries forward, hip_4.2, hipDeviceDisablePeerAccess, hipDeviceEnablePeerAccess, hipDeviceGet
    entries forward, hip_4.2, hipDeviceGetAttribute, hipDeviceGetByPCIBusId, hipDeviceGetCacheConfig
    entries forward, hip_4.2, hipDeviceGetLimit, hipDeviceGetName, hipDeviceGetP2PAttribute, hipDeviceGetPCIBusId
    entries forward, hip_4.2, hipDeviceGetSharedMemConfig, hipDeviceGetStreamPriorityRange
    entries forward, hip_4.2, hipDevicePrimaryCtxGetState, hipDevicePrimaryCtxRelease, hipDevicePrimaryCtxReset
    entries forward, hip_4.2, hipDevicePrimaryCtxRetain, hipDevicePrimaryCtxSetFlags, hipDeviceReset
    entries forward, hip_4.2, hipDeviceSetCacheConfig, hipDeviceSetSharedMemConfig, hipDeviceSynchronize
    entries forward, hip_4.2, hipDeviceTotalMem, hipDriverGetVersion, hipDrvMemcpy3D, hipDrvMemcpy3DAsync
    entries forward, hip_4.2, hipEnableActivityCallback, hipEventCreate, hipEventCreateWithFlags, hipEventDestroy
    entries forward, hip_4.2, hipEventElapsedTime, hipEventQuery, hipEventRecord, hipEventSynchronize
    entries forward, hip_4.2, hipExtGetLinkTypeAndHopCount, hipExtLaunchKernel, hipExtLaunchMultiKernelMultiDevice
    entries forward, hip_4.2, hipExtMallocWithFlags, hipExtModuleLaunchKernel, hipExtStreamCreateWithCUMask
    entries forward, hip_4.2, hipExtStreamGetCUMask, hipFree, hipFreeArray, hipFreeHost, hipFreeMipmappedArray
    entries forward, hip_4.2, hipFuncGetAttribute, hipFuncGetAttributes, hipFuncSetAttribute, hipFuncSetCacheConfig
    entries forward, hip_4.2, hipFuncSetSharedMemConfig, hipGetChannelDesc, hipGetCmdName, hipGetDevice
    entries forward, hip_4.2, hipGetDeviceCount, hipGetDeviceFlags, hipGetDeviceProperties
    entries forward, hip_4.2, hipGetDevicePropertiesR0000, hipGetErrorName, hipGetErrorString
    entries forward, hip_4.2, hipGetMipmappedArrayLevel, hipGetStreamDeviceId, hipGetSymbolAddress, hipGetSymbolSize
    entries forward, hip_4.2, hipGetTextureAlignmentOffset, hipGetTextureObjectResourceDesc
    entries forward, hip_4.2, hipGetTextureObjectResourceViewDesc, hipGetTextureObjectTextureDesc
    entries forward, hip_4.2, hipGetTextureReference, hipHccModuleLaunchKernel, hipHostAlloc, hipHostFree
    entries forward, hip_4.2, hipHostGetDevicePointer, hipHostGetFlags, hipHostMalloc, hipHostRegister
    entries forward, hip_4.2, hipHostUnregister, hipInit, hipInitActivityCallback, hipIpcCloseMemHandle
    entries forward, hip_4.2, hipIpcGetEventHandle, hipIpcGetMemHandle, hipIpcOpenEventHandle, hipIpcOpenMemHandle
    entries forward, hip_4.2, hipKernelNameRef, hipKernelNameRefByPtr, hipLaunchByPtr, hipLaunchCooperativeKernel
    entries forward, hip_4.2, hipLaunchCooperativeKernelMultiDevice, hipLaunchKernel, hipMalloc, hipMalloc3D
    entries forward, hip_4.2, hipMalloc3DArray, hipMallocArray, hipMallocHost, hipMallocManaged
    entries forward, hip_4.2, hipMallocMipmappedArray, hipMallocPitch, hipMemAdvise, hipMemAllocHost
    entries forward, hip_4.2, hipMemAllocPitch, hipMemGetAddressRange, hipMemGetInfo, hipMemPrefetchAsync
    entries forward, hip_4.2, hipMemPtrGetInfo, hipMemRangeGetAttribute, hipMemRangeGetAttributes, hipMemcpy
    entries forward, hip_4.2, hipMemcpy2D, hipMemcpy2DAsync, hipMemcpy2DFromArray, hipMemcpy2DFromArrayAsync
    entries forward, hip_4.2, hipMemcpy2DToArray, hipMemcpy3D, hipMemcpy3DAsync, hipMemcpyAsync, hipMemcpyAtoH
    entries forward, hip_4.2, hipMemcpyDtoD, hipMemcpyDtoDAsync, hipMemcpyDtoH, hipMemcpyDtoHAsync
    entries forward, hip_4.2, hipMemcpyFromArray, hipMemcpyFromSymbol, hipMemcpyFromSymbolAsync, hipMemcpyHtoA
    entries forward, hip_4.2, hipMemcpyHtoD, hipMemcpyHtoDAsync, hipMemcpyParam2D, hipMemcpyParam2DAsync
    entries forward, hip_4.2, hipMemcpyPeer, hipMemcpyPeerAsync, hipMemcpyToArray, hipMemcpyToSymbol
    entries forward, hip_4.2, hipMemcpyToSymbolAsync, hipMemcpyWithStream, hipMemset, hipMemset2D, hipMemset2DAsync
    entries forward, hip_4.2, hipMemset3D, hipMemset3DAsync, hipMemsetAsync, hipMemsetD16, hipMemsetD16Async
    entries forward, hip_4.2, hipMemsetD32, hipMemsetD32Async, hipMemsetD8, hipMemsetD8Async, hipMipmappedArrayCreate
    entries forward, hip_4.2, hipMipmappedArrayDestroy, hipMipmappedArrayGetLevel, hipModuleGetFunction
    entries forward, hip_4.2, hipModuleGetGlobal, hipModuleGetTexRef, hipModuleLaunchKernel, hipModuleLoad
    entries forward, hip_4.2, hipModuleLoadData, hipModuleLoadDataEx
    entries forward, hip_4.2, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor
    entries forward, hip_4.2, hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags
    entries forward, hip_4.2, hipModuleOccupancyMaxPotentialBlockSize
    entries forward, hip_4.2, hipModuleOccupancyMaxPotentialBlockSizeWithFlags, hipModuleUnload
    entries forward, hip_4.2, hipOccupancyMaxActiveBlocksPerMultiprocessor
    entries forward, hip_4.2, hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags
    entries forward, hip_4.2, hipOccupancyMaxPotentialBlockSize, hipPointerGetAttributes, hipPointerSetAttribute
    entries forward, hip_4.2, hipProfilerStart, hipProfilerStop, hipRegisterActivityCallback, hipRegisterApiCallback
    entries forward, hip_4.2, hipRemoveActivityCallback, hipRemoveApiCallback, hipRuntimeGetVersion, hipSetDevice
    entries forward, hip_4.2, hipSetDeviceFlags, hipSetupArgument, hipStreamAddCallback, hipStreamAttachMemAsync
    entries forward, hip_4.2, hipStreamCreate, hipStreamCreateWithFlags, hipStreamCreateWithPriority
    entries forward, hip_4.2, hipStreamDestroy, hipStreamGetDevice, hipStreamGetFlags, hipStreamGetPriority
    entries forward, hip_4.2, hipStreamQuery, hipStreamSynchronize, hipStreamWaitEvent, hipTexObjectCreate
    entries forward, hip_4.2, hipTexObjectDestroy, hipTexObjectGetResourceDesc, hipTexObjectGetResourceViewDesc
    entries forward, hip_4.2, hipTexObjectGetTextureDesc, hipTexRefGetAddress, hipTexRefGetAddressMode
    entries forward, hip_4.2, hipTexRefGetArray, hipTexRefGetBorderColor, hipTexRefGetFilterMode, hipTexRefGetFlags
    entries forward, hip_4.2, hipTexRefGetFormat, hipTexRefGetMaxAnisotropy, hipTexRefGetMipMappedArray
    entries forward, hip_4.2, hipTexRefGetMipmapFilterMode, hipTexRefGetMipmapLevelBias, hipTexRefGetMipmapLevelClamp
    entries forward, hip_4.2, hipTexRefSetAddress, hipTexRefSetAddress2D, hipTexRefSetAddressMode, hipTexRefSetArray
    entries forward, hip_4.2, hipTexRefSetBorderColor, hipTexRefSetFilterMode, hipTexRefSetFlags, hipTexRefSetFormat
    entries forward, hip_4.2, hipTexRefSetMaxAnisotropy, hipTexRefSetMipmapFilterMode, hipTexRefSetMipmapLevelBias
    entries forward, hip_4.2, hipTexRefSetMipmapLevelClamp, hipTexRefSetMipmappedArray, hipUnbindTexture

    entries forward, hip_4.3, hipArrayDestroy, hipDestroyExternalMemory, hipDestroyExternalSemaphore
    entries forward, hip_4.3, hipDrvMemcpy2DUnaligned, hipExternalMemoryGetMappedBuffer, hipGLGetDevices
    entries forward, hip_4.3, hipGraphAddKernelNode, hipGraphAddMemcpyNode, hipGraphAddMemcpyNode1D
    entries forward, hip_4.3, hipGraphAddMemsetNode, hipGraphCreate, hipGraphDestroy, hipGraphExecDestroy
    entries forward, hip_4.3, hipGraphInstantiate, hipGraphLaunch, hipGraphicsGLRegisterBuffer
    entries forward, hip_4.3, hipGraphicsMapResources, hipGraphicsResourceGetMappedPointer, hipGraphicsUnmapResources
    entries forward, hip_4.3, hipGraphicsUnregisterResource, hipImportExternalMemory, hipImportExternalSemaphore
    entries forward, hip_4.3, hipMemcpy2DToArrayAsync, hipSignalExternalSemaphoresAsync, hipStreamBeginCapture
    entries forward, hip_4.3, hipStreamEndCapture, hipStreamIsCapturing, hipWaitExternalSemaphoresAsync

    entries forward, hip_4.4, hipGraphAddDependencies, hipGraphAddEmptyNode, hipGraphExecKernelNodeSetParams
    entries forward, hip_4.4, hipGraphGetNodes, hipGraphGetRootNodes, hipGraphKernelNodeGetParams
    entries forward, hip_4.4, hipGraphKernelNodeSetParams, hipGraphMemcpyNodeGetParams, hipGraphMemcpyNodeSetParams
    entries forward, hip_4.4, hipGraphMemsetNodeGetParams, hipGraphMemsetNodeSetParams, hipStreamWaitValue32
    entries forward, hip_4.4, hipStreamWaitValue64, hipStreamWriteValue32, hipStreamWriteValue64

    entries forward, hip_4.5, amd_dbgapi_get_build_id, amd_dbgapi_get_build_name, amd_dbgapi_get_git_hash
    entries forward, hip_4.5, hipDeviceGetGraphMemAttribute, hipDeviceGraphMemTrim, hipDeviceSetGraphMemAttribute
    entries forward, hip_4.5, hipGraphAddChildGraphNode, hipGraphAddEventRecordNode, hipGraphAddEventWaitNode
    entries forward, hip_4.5, hipGraphAddHostNode, hipGraphAddMemcpyNodeFromSymbol, hipGraphAddMemcpyNodeToSymbol
    entries forward, hip_4.5, hipGraphChildGraphNodeGetGraph, hipGraphClone, hipGraphDestroyNode
    entries forward, hip_4.5, hipGraphEventRecordNodeGetEvent, hipGraphEventRecordNodeSetEvent
    entries forward, hip_4.5, hipGraphEventWaitNodeGetEvent, hipGraphEventWaitNodeSetEvent
    entries forward, hip_4.5, hipGraphExecChildGraphNodeSetParams, hipGraphExecEventRecordNodeSetEvent
    entries forward, hip_4.5, hipGraphExecEventWaitNodeSetEvent, hipGraphExecHostNodeSetParams
    entries forward, hip_4.5, hipGraphExecMemcpyNodeSetParams, hipGraphExecMemcpyNodeSetParams1D
    entries forward, hip_4.5, hipGraphExecMemcpyNodeSetParamsFromSymbol, hipGraphExecMemcpyNodeSetParamsToSymbol
    entries forward, hip_4.5, hipGraphExecMemsetNodeSetParams, hipGraphExecUpdate, hipGraphGetEdges
    entries forward, hip_4.5, hipGraphHostNodeGetParams, hipGraphHostNodeSetParams, hipGraphInstantiateWithFlags
    entries forward, hip_4.5, hipGraphMemcpyNodeSetParams1D, hipGraphMemcpyNodeSetParamsFromSymbol
    entries forward, hip_4.5, hipGraphMemcpyNodeSetParamsToSymbol, hipGraphNodeFindInClone
    entries forward, hip_4.5, hipGraphNodeGetDependencies, hipGraphNodeGetDependentNodes, hipGraphNodeGetType
    entries forward, hip_4.5, hipGraphRemoveDependencies, hipGraphicsGLRegisterImage
    entries forward, hip_4.5, hipGraphicsSubResourceGetMappedArray, hipStreamGetCaptureInfo
    entries forward, hip_4.5, hipStreamGetCaptureInfo_v2, hipStreamUpdateCaptureDependencies

    entries forward, hip_5.0, hipDrvPointerGetAttributes, hipGraphKernelNodeGetAttribute
    entries forward, hip_5.0, hipGraphKernelNodeSetAttribute, hipPointerGetAttribute
    entries forward, hip_5.0, hipThreadExchangeStreamCaptureMode

    entries forward, hip_5.1, hipDeviceGetDefaultMemPool, hipDeviceGetMemPool, hipDeviceGetUuid, hipDeviceSetMemPool
    entries forward, hip_5.1, hipFreeAsync, hipMallocAsync, hipMallocFromPoolAsync, hipMemAddressFree
    entries forward, hip_5.1, hipMemAddressReserve, hipMemCreate, hipMemExportToShareableHandle, hipMemGetAccess
    entries forward, hip_5.1, hipMemGetAllocationGranularity, hipMemGetAllocationPropertiesFromHandle
    entries forward, hip_5.1, hipMemImportFromShareableHandle, hipMemMap, hipMemMapArrayAsync, hipMemPoolCreate
    entries forward, hip_5.1, hipMemPoolDestroy, hipMemPoolExportPointer, hipMemPoolExportToShareableHandle
    entries forward, hip_5.1, hipMemPoolGetAccess, hipMemPoolGetAttribute, hipMemPoolImportFromShareableHandle
    entries forward, hip_5.1, hipMemPoolImportPointer, hipMemPoolSetAccess, hipMemPoolSetAttribute, hipMemPoolTrimTo
    entries forward, hip_5.1, hipMemRelease, hipMemRetainAllocationHandle, hipMemSetAccess, hipMemUnmap

    entries forward, hip_5.2, hipEventRecord_spt, hipLaunchCooperativeKernel_spt, hipLaunchKernel_spt
    entries forward, hip_5.2, hipMemcpy2DFromArray_spt, hipMemcpy2DToArray_spt, hipMemcpy2D_spt, hipMemcpy3D_spt
    entries forward, hip_5.2, hipMemcpyAsync_spt, hipMemcpyFromSymbol_spt, hipMemcpyToSymbol_spt, hipMemcpy_spt
    entries forward, hip_5.2, hipMemset2D_spt, hipMemset3D_spt, hipMemset_spt, hipStreamGetFlags_spt
    entries forward, hip_5.2, hipStreamGetPriority_spt, hipStreamQuery_spt, hipStreamSynchronize_spt
    entries forward, hip_5.2, hipStreamWaitEvent_spt

    entries forward, hip_5.3, hipDeviceSetLimit, hipDrvGetErrorName, hipDrvGetErrorString
    entries forward, hip_5.3, hipGraphAddExternalSemaphoresSignalNode, hipGraphAddExternalSemaphoresWaitNode
    entries forward, hip_5.3, hipGraphDebugDotPrint, hipGraphExecExternalSemaphoresSignalNodeSetParams
    entries forward, hip_5.3, hipGraphExecExternalSemaphoresWaitNodeSetParams
    entries forward, hip_5.3, hipGraphExternalSemaphoresSignalNodeGetParams
    entries forward, hip_5.3, hipGraphExternalSemaphoresSignalNodeSetParams
    entries forward, hip_5.3, hipGraphExternalSemaphoresWaitNodeGetParams
    entries forward, hip_5.3, hipGraphExternalSemaphoresWaitNodeSetParams, hipGraphKernelNodeCopyAttributes
    entries forward, hip_5.3, hipGraphLaunch_spt, hipGraphNodeGetEnabled, hipGraphNodeSetEnabled
    entries forward, hip_5.3, hipGraphReleaseUserObject, hipGraphRetainUserObject, hipGraphUpload, hipLaunchHostFunc
    entries forward, hip_5.3, hipLaunchHostFunc_spt, hipMemcpy2DAsync_spt, hipMemcpy2DFromArrayAsync_spt
    entries forward, hip_5.3, hipMemcpy2DToArrayAsync_spt, hipMemcpy3DAsync_spt, hipMemcpyFromArray_spt
    entries forward, hip_5.3, hipMemcpyFromSymbolAsync_spt, hipMemcpyToSymbolAsync_spt, hipMemset2DAsync_spt
    entries forward, hip_5.3, hipMemset3DAsync_spt, hipMemsetAsync_spt, hipRegisterTracerCallback
    entries forward, hip_5.3, hipStreamAddCallback_spt, hipStreamBeginCapture_spt, hipStreamEndCapture_spt
    entries forward, hip_5.3, hipStreamGetCaptureInfo_spt, hipStreamGetCaptureInfo_v2_spt, hipStreamIsCapturing_spt
    entries forward, hip_5.3, hipUserObjectCreate, hipUserObjectRelease, hipUserObjectRetain

    entries forward, hip_5.5, hipGraphAddMemAllocNode, hipGraphAddMemFreeNode, hipGraphAddNode
    entries forward, hip_5.5, hipGraphMemAllocNodeGetParams, hipGraphMemFreeNodeGetParams
    entries forward, hip_5.5, hipModuleLaunchCooperativeKernel, hipModuleLaunchCooperativeKernelMultiDevice

    entries forward, hip_5.6, hipArray3DGetDescriptor, hipArrayGetDescriptor, hipArrayGetInfo
    entries forward, hip_5.6, hipDrvGraphAddMemcpyNode, hipDrvGraphAddMemsetNode

    entries forward, hip_6.0, hipChooseDeviceR0600, hipDrvGraphMemcpyNodeGetParams, hipDrvGraphMemcpyNodeSetParams
    entries forward, hip_6.0, hipGetDevicePropertiesR0600

    entries forward, hip_6.1, hipGetProcAddress, hipGraphInstantiateWithParams, hipStreamBeginCaptureToGraph

    entries forward, hip_6.2, hipDrvGraphAddMemFreeNode, hipDrvGraphExecMemcpyNodeSetParams
    entries forward, hip_6.2, hipDrvGraphExecMemsetNodeSetParams, hipGetFuncBySymbol, hipGraphExecGetFlags
    entries forward, hip_6.2, hipGraphExecNodeSetParams, hipGraphNodeSetParams, hipMemcpy2DArrayToArray
    entries forward, hip_6.2, hipMemcpyAtoA, hipMemcpyAtoD, hipMemcpyAtoHAsync, hipMemcpyDtoA, hipMemcpyHtoAAsync
    entries forward, hip_6.2, hipSetValidDevices

    entries forward, hip_6.4, hipEventRecordWithFlags, hipGraphAddBatchMemOpNode, hipGraphBatchMemOpNodeGetParams
    entries forward, hip_6.4, hipGraphBatchMemOpNodeSetParams, hipGraphExecBatchMemOpNodeSetParams, hipLinkAddData
    entries forward, hip_6.4, hipLinkAddFile, hipLinkComplete, hipLinkCreate, hipLinkDestroy, hipStreamBatchMemOp

    entries forward, hip_6.5, hipDrvLaunchKernelEx, hipLaunchKernelExC, hipMemGetHandleForAddressRange
    entries forward, hip_6.5, hipOccupancyMaxActiveClusters, hipOccupancyMaxPotentialClusterSize

    entries forward, hip_7.1, hipGetDriverEntryPoint, hipGetDriverEntryPoint_spt, hipMemAdvise_v2
    entries forward, hip_7.1, hipMemPrefetchAsync_v2, hipMemcpy3DBatchAsync, hipMemcpy3DPeer, hipMemcpy3DPeerAsync
    entries forward, hip_7.1, hipMemcpyBatchAsync, hipMemsetD2D16, hipMemsetD2D16Async, hipMemsetD2D32
    entries forward, hip_7.1, hipMemsetD2D32Async, hipMemsetD2D8, hipMemsetD2D8Async, hipModuleGetFunctionCount
    entries forward, hip_7.1, hipModuleLoadFatBinary, hipStreamGetAttribute, hipStreamGetId, hipStreamSetAttribute

    entries forward, hip_7.2, hipDrvMemDiscardAndPrefetchBatchAsync, hipDrvMemDiscardBatchAsync, hipExtDisableLogging
    entries forward, hip_7.2, hipExtEnableLogging, hipExtSetLoggingParams, hipGetProcAddress_spt
    entries forward, hip_7.2, hipKernelGetAttribute, hipKernelGetFunction, hipKernelGetLibrary, hipKernelGetName
    entries forward, hip_7.2, hipKernelGetParamInfo, hipKernelSetAttribute, hipLibraryEnumerateKernels
    entries forward, hip_7.2, hipLibraryGetGlobal, hipLibraryGetKernel, hipLibraryGetKernelCount
    entries forward, hip_7.2, hipLibraryGetManaged, hipLibraryGetModule, hipLibraryLoadData, hipLibraryLoadFromFile
    entries forward, hip_7.2, hipLibraryUnload, hipMemDiscardAndPrefetchBatchAsync, hipMemDiscardBatchAsync
    entries forward, hip_7.2, hipMemGetMemPool, hipMemPrefetchBatchAsync, hipMemSetMemPool
    entries forward, hip_7.2, hipMipmappedArrayGetMemoryRequirements, hipOccupancyAvailableDynamicSMemPerBlock
    entries forward, hip_7.2, hipStreamCopyAttributes

    .section .note.GNU-stack, "", @progbits
