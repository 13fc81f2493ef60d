"""A game in Stanford's dialect."""

STICKS = """role(ann) role(bob) rival(ann,bob) rival(bob,ann)
init(sticksLeft(3)) init(control(ann))
leaves(3,1,2) leaves(3,2,1) leaves(2,1,1) leaves(2,2,0) leaves(1,1,0)
legal(noop) :- ~passed
legal(take(K)) :- sticksLeft(N) & leaves(N,K,Rest)
take(K) :: sticksLeft(N) & leaves(N,K,M) ==> ~sticksLeft(N) & sticksLeft(M) & handOver
noop :: passed & handOver
handOver :: control(R) & rival(R,S) ==> ~control(R) & control(S)
terminal :- sticksLeft(0)
goal(R,90) :- passed & ~control(R)
goal(R,100) :- ~control(R)
"""
