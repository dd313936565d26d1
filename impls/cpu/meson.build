cpu_sources = []
cpu_peer_sources = []
