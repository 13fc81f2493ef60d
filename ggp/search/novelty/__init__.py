"""Planning in video games, with no knowledge of any: by novelty, paths over the map, and the score.

The search has two levels. A *walk* goes breadth first over all that the avatar can do without changing the *scene*,
which is where the things that lie still are. So it finds the shortest paths over the map, by the game's own rules. A
step that does change the scene is an *event*, from which another walk can start. Events are taken best first, by how
novel they are and by what they have gained.
"""
