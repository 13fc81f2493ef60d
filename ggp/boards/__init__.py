"""Drawing any game: its grids, pieces and counters, inferred from its rules and from random play.

`artist.Artist` turns a state into a `scene.Scene`, which `text` prints and the web page paints. For a video game,
`video.artist.VideoArtist` does that.
"""
