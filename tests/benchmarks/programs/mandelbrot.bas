10 ' Singles: escape counts over the Mandelbrot set, a coarse grid at a time
20 N=2
30 FOR P=1 TO N*400:D=P/97-INT(P/97)
40 FOR J=0 TO 9:CY=(J+D)/5-1:FOR I=0 TO 15:CX=(I+D)/5.3-2
50 X=0:Y=0
60 FOR K=1 TO 100
70 T=X*X-Y*Y+CX:Y=2*X*Y+CY:X=T
80 IF X*X+Y*Y>4 THEN C=K:K=100
90 NEXT K
100 R#=R#+C:C=0
110 NEXT I:NEXT J:NEXT P
120 PRINT R#/N
