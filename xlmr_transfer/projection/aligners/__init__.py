"""Word aligners behind one interface, each giving a probability per link."""
