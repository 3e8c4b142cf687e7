@"%~dp0..\wavesmith.cmd" llc %*
