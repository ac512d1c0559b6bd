# neg toggles bit 31 of an integer source too (CLRX; shadPS4 pull request 4141).
shader: shader.hex
registers: {v0: 5}
expect: {v1: 0x80000005}
