10 ' A one-dimensional array: the sieve of Eratosthenes
20 N=2
30 DIM F%(8190)
40 FOR P=1 TO N*100:C%=0
50 FOR I%=0 TO 8190:F%(I%)=1:NEXT I%
60 FOR I%=0 TO 8190
70 IF F%(I%)=0 THEN 120
80 Q%=I%+I%+3:K%=I%+Q%
90 IF K%>8190 THEN 110
100 F%(K%)=0:K%=K%+Q%:GOTO 90
110 C%=C%+1
120 NEXT I%:NEXT P
130 PRINT C%
