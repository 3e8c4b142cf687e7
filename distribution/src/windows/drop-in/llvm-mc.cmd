@"%~dp0..\wavesmith.cmd" mc %*
