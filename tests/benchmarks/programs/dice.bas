10 ' RND: how often three dice make ten, and darts land in a circle
20 N=2
30 DIM C(18)
40 FOR P=1 TO N*500:FOR I=1 TO 1000
50 K=INT(RND(1)*6)+INT(RND(1)*6)+INT(RND(1)*6)+3:C(K)=C(K)+1
60 X=RND(1):Y=RND(1):IF X*X+Y*Y<1 THEN H#=H#+1
70 NEXT I:NEXT P
80 PRINT (H#*4+C(10))/N/500000
