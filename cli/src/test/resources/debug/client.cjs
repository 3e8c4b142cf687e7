// Drives the debug adapter with VS Code's own test client: node client.cjs WAVESMITH
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');
const { DebugClient } = require('@vscode/debugadapter-testsupport');

const source = { path: path.join(__dirname, 'rotate.s') };
const launchOf = (elements, rounds) => ({
    program: 'rotate.s',
    cwd: __dirname,
    args: `--grid 2 --block 64 --arg out=f32:${elements} --arg i32=${rounds} --print out[0..2] --max-steps 99999999999`.split(' '),
});

async function session(scene) {
    const adapter = spawn(process.argv[2], ['debug', '--dap'], { stdio: ['pipe', 'pipe', 'inherit'] });
    const exit = once(adapter, 'exit');
    const client = new DebugClient('', '', 'wavesmith');
    // Its time limit is for every event that it has waited for, and would keep Node from ending.
    client.waitForEvent = async name => (await once(client, name))[0];
    client.connect(adapter.stdout, adapter.stdin);
    client.printed = '';
    client.on('output', event => (client.printed += event.body.output));
    try {
        await scene(client);
        await client.disconnectRequest();
        assert.deepEqual(await exit, [0, null]);
    } finally {
        adapter.kill();
    }
}

// Sends a request, and checks why and at which line the launch stops.
async function stops(client, command, args, reason, line) {
    const [, event] = await Promise.all([client.send(command, args), client.assertStoppedLocation(reason, { line })]);
    return event.body.stackFrames;
}

async function start(client, launch) {
    await Promise.all([client.waitForEvent('initialized'), client.launch(launch)]);
}

async function children(client, parent, more) {
    const response = await client.variablesRequest({ variablesReference: parent.variablesReference, ...more });
    return Object.fromEntries(response.body.variables.map(variable => [variable.name, variable]));
}

async function scope(client, frame, name) {
    const scopes = (await client.scopesRequest({ frameId: frame.id })).body.scopes;
    return children(client, scopes.find(each => each.name === name));
}

async function breakpointsStepsAndVariables(client) {
    await start(client, launchOf(128, 3));
    const wanted = [{ line: 10, condition: 'threadIdx.x == 37' }, { line: 900 }];
    const set = (await client.setBreakpointsRequest({ source, breakpoints: wanted })).body.breakpoints;
    assert.deepEqual(set.map(each => each.verified), [true, false]);
    let [frame] = await stops(client, 'configurationDone', {}, 'breakpoint', 10);
    assert.equal(frame.source.path, source.path);
    assert.match((await client.threadsRequest()).body.threads[0].name, /at a barrier/);
    assert.equal((await scope(client, frame, 'Work-item')).threadIdx.value, '(37,0,0)');
    assert.equal((await scope(client, frame, 'Outstanding waits')).lgkmcnt.value, '2');
    assert.match((await scope(client, frame, 'Scalar registers')).exec.value, /^0xffffffff$/);
    const lanes = await children(client, (await scope(client, frame, 'Vector registers')).v0);
    assert.match(lanes['[1]'].value, /^0x21 {2}33 /);

    await client.setBreakpointsRequest({ source, breakpoints: [] });
    const wave = { threadId: 2 };
    await stops(client, 'next', wave, 'step', 11);
    assert.deepEqual((await stops(client, 'stepIn', wave, 'step', 34)).map(each => each.name), ['twice', 'rotate']);
    [frame] = await stops(client, 'stepOut', wave, 'step', 12);
    assert.equal((await client.evaluateRequest({ expression: '$v2.f32', frameId: frame.id })).body.result, '74.0');
    await assert.rejects(client.evaluateRequest({ expression: 'nothing' }), /no parameter/);
    [frame] = await stops(client, 'stepBack', { ...wave, granularity: 'instruction' }, 'step', 11);

    const here = { memoryReference: frame.instructionPointerReference, instructionOffset: -4, instructionCount: 5 };
    const code = (await client.send('disassemble', here)).body.instructions;
    assert.equal(code[0].presentationHint, 'invalid');
    assert.match(code[4].instruction, /^s_call_b64/);
    await client.send('setInstructionBreakpoints', { breakpoints: [{ instructionReference: code[2].address }] });
    await stops(client, 'reverseContinue', wave, 'breakpoint', 9);
    await client.send('setInstructionBreakpoints', { breakpoints: [] });
    await client.setFunctionBreakpointsRequest({ breakpoints: [{ name: 'store' }] });
    [frame] = await stops(client, 'continue', wave, 'breakpoint', 24);
    await client.setFunctionBreakpointsRequest({ breakpoints: [] });

    const out = (await scope(client, frame, 'Arguments')).out;
    assert.deepEqual(Object.keys(await children(client, out, { start: 70, count: 2 })), ['[70]', '[71]']);
    const data = (await client.dataBreakpointInfoRequest({ variablesReference: out.variablesReference, name: '[70]' })).body;
    await client.setDataBreakpointsRequest({ breakpoints: [{ dataId: data.dataId }] });
    await stops(client, 'continue', wave, 'data breakpoint', 29);
    const bytes = (await client.send('readMemory', { memoryReference: out.memoryReference, offset: 280, count: 4 })).body;
    assert.equal(Buffer.from(bytes.data, 'base64').readFloatLE(), 79);
    await stops(client, 'evaluate', { expression: 'reverse-stepi 2', context: 'repl' }, 'data breakpoint', 28);
    await client.setDataBreakpointsRequest({ breakpoints: [] });

    const [exited] = await Promise.all([client.waitForEvent('exited'), client.waitForEvent('terminated'), client.continueRequest(wave)]);
    assert.equal(exited.body.exitCode, 0);
    assert.match(client.printed, /out\[0\.\.2\] = 67\.0 69\.0/);
}

async function aFault(client) {
    await assert.rejects(client.launch({ program: 'absent.s' }), /absent\.s/);
    await start(client, { ...launchOf(100, 3), stopOnEntry: true });
    await stops(client, 'configurationDone', {}, 'entry', 8);
    await stops(client, 'continue', { threadId: 1 }, 'exception', 25);
    assert.match(client.printed, /global-out-of-bounds/);
    const [exited] = await Promise.all([client.waitForEvent('exited'), client.continueRequest({ threadId: 1 })]);
    assert.equal(exited.body.exitCode, 1);
}

async function aLongLoop(client) {
    await start(client, launchOf(128, -1));
    await client.configurationDoneRequest();
    await stops(client, 'pause', { threadId: 1 }, 'pause');
    await client.continueRequest({ threadId: 1 });
}

(async () => {
    for (const scene of [breakpointsStepsAndVariables, aFault, aLongLoop]) {
        await session(scene);
        console.log(scene.name);
    }
})();
