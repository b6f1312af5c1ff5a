10 ' Maths functions: a Fourier series with a window
20 N=2
30 FOR P=1 TO N*10:R#=0
40 FOR I=1 TO 250:X=I/80:S=0
50 FOR K=1 TO 250
60 S=S+SIN(K*X)*EXP(-K/100)/K+COS(X)/(K*K)
70 NEXT K
80 R#=R#+ABS(S)+ATN(S)+LOG(1+S*S)
90 NEXT I:NEXT P
100 PRINT R#
