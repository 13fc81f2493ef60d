"""From text to rules: reading, normal form, validation and scrambling."""
