10 ' Doubles: a planet's orbit by the leapfrog method
20 N=2
30 X#=1:Y#=0:U#=0:V#=1.1#:H#=.001#
40 FOR P=1 TO N*500:FOR I=1 TO 1000
50 X#=X#+U#*H#/2:Y#=Y#+V#*H#/2
60 D#=X#*X#+Y#*Y#:D#=H#/(D#*SQR(D#))
70 U#=U#-X#*D#:V#=V#-Y#*D#
80 X#=X#+U#*H#/2:Y#=Y#+V#*H#/2
90 NEXT I:NEXT P
100 PRINT (U#*U#+V#*V#)/2-1/SQR(X#*X#+Y#*Y#)
