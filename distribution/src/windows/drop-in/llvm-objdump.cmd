@"%~dp0..\wavesmith.cmd" objdump %*
