@"%~dp0..\wavesmith.cmd" filecheck %*
