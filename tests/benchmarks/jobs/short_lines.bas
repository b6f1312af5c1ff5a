10 ' An attractor, drawn with short lines
20 N=2
30 X=1:FOR P=1 TO N*500:FOR I=0 TO 399
40 U=10*(Y-X):V=X*(28-Z)-Y:W=X*Y-Z*8/3:X=X+U/200:Y=Y+V/200:Z=Z+W/200
45 LINE-(320+X*12,399-Z*7),I MOD 7+1:C=C+1
50 NEXT I,P
60 PRINT C
