@echo off
rem Runs Wavesmith on Windows. See docs\install.md.
setlocal DisableDelayedExpansion
set "JAVA=java.exe"
if defined JAVA_HOME set "JAVA=%JAVA_HOME:"=%\bin\java.exe"
if defined JAVA_HOME (if not exist "%JAVA%" goto missing) else (where /q java.exe || goto missing)
"%JAVA%" -Xlog:disable -XX:-UsePerfData -XX:MaxRAMPercentage=60 %WAVESMITH_JAVA_OPTS% -cp "%~dp0..\lib\wavesmith.jar" dev.wavesmith.cli.Main %*
exit /b %ERRORLEVEL%

:missing
echo wavesmith: error: Java 17 or later is needed: put java on the PATH or set JAVA_HOME 1>&2
exit /b 2
