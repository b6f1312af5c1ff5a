100 ' BOUNCE.BAS - two spheres that collide, by the equations of ULproject
110 COMMON MENU$,PICKED%:DEFDBL A-Z:DEFINT I-K:X=0:Y=1
120 ' Each sphere has a mass, a radius, a centre and a velocity. Y points down.
130 M1=3:R1=.6#:P1(X)=1.2#:P1(Y)=1.5#:V1(X)=1.5#:V1(Y)=0
140 M2=1:R2=.4#:P2(X)=5:P2(Y)=2:V2(X)=-1:V2(Y)=0
150 E=1 ' This is the coefficient of restitution, from 0 to 1.
160 G=0 ' This is gravity. Try 9.8.
170 DT=.005# ' One step takes so many seconds. The # means double precision.
180 WALL(X)=6.3#:WALL(Y)=3.2# ' The box is so many metres wide and high.
190 IF M1>0 AND M2>0 AND R1>0 AND R2>0 AND DT>0 AND E>=0 AND E<=1 THEN *START
200 PRINT "Masses, radii and DT must be positive, and E from 0 to 1.":END
210 '
220 *ADVANCE ' The spheres bounce if they touch and approach. Then they move.
230   DX=P1(X)-P2(X):DY=P1(Y)-P2(Y)
240   APPROACH=-DX*(V1(X)-V2(X))-DY*(V1(Y)-V2(Y))
250   IF DX*DX+DY*DY<=(R1+R2)*(R1+R2) AND APPROACH>0 THEN GOSUB *COLLIDE
260   FOR K=X TO Y:IF K=Y THEN DV=G*DT ELSE DV=0
270     P=P1(K):V=V1(K):R=R1:GOSUB *TRAVEL:P1(K)=P:V1(K)=V
280     P=P2(K):V=V2(K):R=R2:GOSUB *TRAVEL:P2(K)=P:V2(K)=V
290   NEXT:T=T+DT
300 RETURN
310 *COLLIDE ' Only the speeds V1 and V2 along the normal N change.
320   D=SQR(DX*DX+DY*DY):N(X)=DX/D:N(Y)=DY/D:M=M1+M2
330   V1=N(X)*V1(X)+N(Y)*V1(Y)
340   V2=N(X)*V2(X)+N(Y)*V2(Y)
350   V1.AFTER=(M1*V1+M2*V2+E*M2*(V2-V1))/M
360   V2.AFTER=(M1*V1+M2*V2-E*M1*(V2-V1))/M
370   FOR K=X TO Y
380     W1=V1(K)-V1*N(K):V1(K)=W1+V1.AFTER*N(K)
390     W2=V2(K)-V2*N(K):V2(K)=W2+V2.AFTER*N(K)
400   NEXT
410 RETURN
420 *TRAVEL ' A sphere turns back if its step S would go through a wall.
430   S=(V+DV/2)*DT
440   IF (S<0 AND P+S<R) OR (S>0 AND P+S>WALL(K)-R) THEN V=-V ELSE P=P+S:V=V+DV
450 RETURN
460 '
470 *START:WIDTH 80,25:ROOM=WALL(Y)/2:IF WALL(X)<WALL(Y) THEN ROOM=WALL(X)/2
480   IF R1>ROOM OR R2>ROOM THEN PRINT "A sphere does not fit in the box.":END
490   DOTS=441/WALL(X):IF DOTS*WALL(Y)>224 THEN DOTS=224/WALL(Y)
500   JX=96+WALL(X)*DOTS:JY=72+WALL(Y)*DOTS:CONSOLE 0,25,0,1:COLOR 7,0,,7,0
510   FOR K=0 TO 1:SCREEN 3,0,K,1:CLS 3:LINE(95,71)-(JX+1,JY+1),7,B:NEXT
520 *FRAME ' The screen shows 56.42 frames a second, from two pages in turn.
530   NOW=NOW+1/56.42#:WHILE T+DT<=NOW:GOSUB *ADVANCE:WEND
540   PAGE%=1-PAGE%:SCREEN 3,0,PAGE%,17-16*PAGE%
550   VIEW(96,72)-(JX,JY):CLS 2
560   N=1:IX=P1(X)*DOTS:IY=P1(Y)*DOTS:R=R1*DOTS:VX=V1(X):VY=V1(Y):GOSUB *SPHERE
570   N=2:IX=P2(X)*DOTS:IY=P2(Y)*DOTS:R=R2*DOTS:VX=V2(X):VY=V2(Y):GOSUB *SPHERE
580   LOCATE 12,3,0:PRINT USING "BOUNCE: two spheres, e = #.##. ESC ends.";E
590   WAIT &HA0,&H20,&H20:WAIT &HA0,&H20
600 IF INKEY$<>CHR$(27) THEN *FRAME
610 SCREEN 3,0,1,1:CLS 2:SCREEN 3,0,0,1:COLOR 7:CONSOLE ,,1:CLS 3:LOCATE ,,1
620 IF MENU$="" THEN END ELSE CHAIN MENU$
630 '
640 *SPHERE ' This draws sphere N, with an arrow for its velocity.
650   CIRCLE(IX,IY),R,4+N,,,,F,N:CIRCLE STEP(-R*.4,-R*.4),R/7,4+N,,,,F
660   AX=VX*DOTS/12:AY=VY*DOTS/12:LINE(IX,IY)-STEP(5*AX,5*AY)
670   LINE-STEP(AY/2-AX,-AX/2-AY):LINE STEP(-AY,AX)-STEP(AY/2+AX,AY-AX/2)
680   COLOR 4+N:LOCATE 12,18+N:PRINT USING "V# =###.###_, ###.### m/s";N;VX;VY
690 COLOR 7:RETURN
