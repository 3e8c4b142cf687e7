module example {
    requires dev.wavesmith.api;
}
