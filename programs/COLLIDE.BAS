1000 ' COLLIDE.BAS - spheres and the coefficient of restitution
1010 '
1020 ' The equations and the contact test are from ULproject's posts at
1030 ' https://ulprojectmail.blogspot.com. The scene and the form are ours.
1040 ' Lengths are in metres, at 100 dots to the metre.
1050 '
1060 DEFDBL A-Z:DEFINT I-K
1070 BALLS%=8 ' two more belong to the form
1080 DIM P(BALLS%+1,2),V(BALLS%+1,2),M(BALLS%+1),R(BALLS%)
1090 DIM SPRITE%(7500),AT%(BALLS%)
1100 DIM N(2),VN(1),W(1,2),WL(1),T(1,2),TK(1,2),IS(1)
1110 XMAX=4.31#:YMAX=3.83#:DT=1/56.42#/3
1120 MODEL%=1:E=1:U=1
1130 GOSUB *SETUP:GOSUB *SCATTER:GOSUB *SCENE
1140 '
1150 *FRAME
1160   FOR SLICE%=1 TO 3:GOSUB *ADVANCE:NEXT
1170   GOSUB *PICTURE
1180   WAIT &HA0,&H20,&H20:WAIT &HA0,&H20
1190   PAGE%=1-PAGE%:SCREEN 3,0,PAGE%,33-32*PAGE%
1200   IF HITS<>SHOWN THEN GOSUB *FIGURES
1210   K$=INKEY$:IF K$=CHR$(27) THEN *FINISH
1220   IF K$<>"" THEN GOSUB *KEYS
1230   GOSUB *POINTER
1240 GOTO *FRAME
1250 '
1260 '------------------------------------------------------------- physics
1270 *ADVANCE ' bounces the pairs in contact, then moves every sphere by DT
1280   FOR I=0 TO BALLS%-2:FOR J=I+1 TO BALLS%-1
1290     DX=P(I,0)-P(J,0):DY=P(I,1)-P(J,1):REACH=R(I)+R(J)
1300     IF DX*DX+DY*DY<=REACH*REACH THEN GOSUB *CONTACT
1310   NEXT J,I
1320   FOR I=0 TO BALLS%-1
1330     K=0:WALL=XMAX:GOSUB *TRAVEL
1340     K=1:WALL=YMAX:GOSUB *TRAVEL
1350   NEXT
1360 RETURN
1370 '
1380 *CONTACT ' I and J bounce if they are approaching
1390   IF DX*(V(I,0)-V(J,0))+DY*(V(I,1)-V(J,1))>=0 THEN RETURN
1400   GOSUB *COLLIDE:HITS=HITS+1
1410   ' A pair must separate before it bounces again, or it would stick.
1420   ' Parting it at once also keeps a third sphere from driving it through.
1430   X=(REACH-D+.000001#)/(M(I)+M(J))
1440   FOR K=0 TO 1
1450     P(I,K)=P(I,K)+X*M(J)*N(K):P(J,K)=P(J,K)-X*M(I)*N(K)
1460   NEXT
1470 RETURN
1480 '
1490 *TRAVEL ' sphere I along axis K, between elastic walls at 0 and WALL
1500   X=P(I,K)+V(I,K)*DT
1510   IF X<R(I) THEN X=2*R(I)-X:V(I,K)=ABS(V(I,K))
1520   IF X>WALL-R(I) THEN X=2*(WALL-R(I))-X:V(I,K)=-ABS(V(I,K))
1530   P(I,K)=X
1540 RETURN
1550 '
1560 *COLLIDE ' gives spheres I and J their velocities after a collision
1570   IS(0)=I:IS(1)=J:GOSUB *DISTANCE
1580   FOR K=0 TO 2:N(K)=(P(I,K)-P(J,K))/D:NEXT
1590   FOR S%=0 TO 1:GOSUB *SPLIT:NEXT
1600   A=VN(0):B=VN(1):C=-E:GOSUB *EXCHANGE:VN(0)=A:VN(1)=B
1610   IF MODEL%=2 THEN GOSUB *TWO.TANGENTS
1620   IF MODEL%=3 THEN GOSUB *ONE.DIMENSION
1630   FOR S%=0 TO 1:FOR K=0 TO 2
1640     V(IS(S%),K)=W(S%,K)+VN(S%)*N(K)
1650   NEXT K,S%
1660 RETURN
1670 '
1680 *DISTANCE ' D, between the centres of I and J
1690   D=0:FOR K=0 TO 2:X=P(I,K)-P(J,K):D=D+X*X:NEXT:D=SQR(D)
1700 RETURN
1710 '
1720 *SPLIT ' a velocity into VN along the normal and W across it
1730   ' W has length WL and direction T. A mere rounding error counts as 0.
1740   II=IS(S%):VN(S%)=N(0)*V(II,0)+N(1)*V(II,1)+N(2)*V(II,2)
1750   VV=0:WW=0
1760   FOR K=0 TO 2
1770     X=V(II,K)-VN(S%)*N(K):W(S%,K)=X
1780     WW=WW+X*X:VV=VV+V(II,K)*V(II,K)
1790   NEXT
1800   WL(S%)=SQR(WW):IF WL(S%)<=1D-12*SQR(VV) THEN WL(S%)=0
1810   FOR K=0 TO 2
1820     IF WL(S%)>0 THEN T(S%,K)=W(S%,K)/WL(S%) ELSE T(S%,K)=0:W(S%,K)=0
1830   NEXT
1840 RETURN
1850 '
1860 *EXCHANGE ' speeds A and B: momentum stays, and B-A is multiplied by C
1870   MOMENTUM=M(I)*A+M(J)*B:GAP=C*(B-A)
1880   A=(MOMENTUM-M(J)*GAP)/(M(I)+M(J))
1890   B=(MOMENTUM+M(I)*GAP)/(M(I)+M(J))
1900 RETURN
1910 '
1920 *TWO.TANGENTS ' model 2: damps along T1 and along T2 = N x T1
1930   S%=0:IF WL(0)=0 THEN S%=1
1940   FOR K=0 TO 2
1950     K1=(K+1) MOD 3:K2=(K+2) MOD 3
1960     TK(0,K)=T(S%,K):TK(1,K)=N(K1)*T(S%,K2)-N(K2)*T(S%,K1)
1970     W(0,K)=0:W(1,K)=0
1980   NEXT
1990   FOR S%=0 TO 1
2000     A=TK(S%,0)*V(I,0)+TK(S%,1)*V(I,1)+TK(S%,2)*V(I,2)
2010     B=TK(S%,0)*V(J,0)+TK(S%,1)*V(J,1)+TK(S%,2)*V(J,2)
2020     C=U:GOSUB *EXCHANGE
2030     FOR K=0 TO 2
2040       W(0,K)=W(0,K)+A*TK(S%,K):W(1,K)=W(1,K)+B*TK(S%,K)
2050     NEXT
2060   NEXT
2070 RETURN
2080 '
2090 *ONE.DIMENSION ' model 3: damps the two speeds, keeping their directions
2100   A=WL(0):B=WL(1):C=U:GOSUB *EXCHANGE
2110   FOR K=0 TO 2:W(0,K)=A*T(0,K):W(1,K)=B*T(1,K):NEXT
2120 RETURN
2130 '
2140 *SCATTER ' puts the spheres at their starting places
2150   RESTORE *SPHERES
2160   FOR I=0 TO BALLS%-1
2170     READ M(I),R(I),P(I,0),P(I,1),V(I,0),V(I,1)
2180   NEXT
2190   HITS=0
2200 RETURN
2210 '
2220 *SPHERES ' mass, radius, x, y, vx, vy
2230 DATA 12,  .42, 1.0, 1.0,   .6,   .35
2240 DATA 8,   .36, 3.2, 2.8,  -.7,  -.3
2250 DATA 6,   .32, 3.3,  .8,  -.5,   .9
2260 DATA 4,   .28,  .9, 2.9,  1.1,  -.4
2270 DATA 3,   .24, 2.2, 1.9,  -.3,  1.2
2280 DATA 2,   .21, 2.2,  .5,  1.4,   .6
2290 DATA 1.5, .18, 2.1, 3.3, -1.2,  -.9
2300 DATA 1,   .15, 3.8, 1.8, -1.6,   .5
2310 '
2320 '------------------------------------------------------ keys and mouse
2330 *KEYS
2340   IF K$>="a" AND K$<="z" THEN K$=CHR$(ASC(K$)-32)
2350   IF K$>="1" AND K$<="3" THEN MODEL%=VAL(K$)
2360   IF K$="E" AND E<1 THEN E=CINT(E*10+1)/10#
2370   IF K$="D" AND E>0 THEN E=CINT(E*10-1)/10#
2380   IF K$="U" AND U<1 THEN U=CINT(U*10+1)/10#
2390   IF K$="J" AND U>0 THEN U=CINT(U*10-1)/10#
2400   IF K$="S" THEN CHOSEN%=(CHOSEN%+1) MOD BALLS%
2410   IF K$="R" THEN GOSUB *SCATTER
2420   IF K$=" " THEN A=RND*6.283:VX=3*COS(A):VY=3*SIN(A):GOSUB *THROW
2430   IF K$>=CHR$(28) AND K$<=CHR$(31) THEN GOSUB *PUSH
2440   IF K$=CHR$(13) THEN GOSUB *FORM:GOSUB *SCENE
2450   GOSUB *FIGURES
2460 GOTO *SETTINGS
2470 '
2480 *PUSH ' with a cursor key
2490   VX=V(CHOSEN%,0)+((K$=CHR$(29))-(K$=CHR$(28)))/2
2500   VY=V(CHOSEN%,1)+((K$=CHR$(30))-(K$=CHR$(31)))/2
2510 *THROW ' gives the chosen sphere the velocity VX,VY, up to 5 m/s
2520   X=SQR(VX*VX+VY*VY)/5:IF X<1 THEN X=1
2530   V(CHOSEN%,0)=VX/X:V(CHOSEN%,1)=VY/X
2540 RETURN
2550 '
2560 *POINTER ' a press on a sphere chooses it; a release throws it that way
2570   MX=(MOUSE(0)-8)/100:MY=(MOUSE(1)-8)/100:AIMING%=MOUSE(2,1)
2580   IF MOUSE(3,1) THEN GOSUB *CHOOSE
2590   IF MOUSE(6,1)=0 THEN RETURN
2600   DX=MX-P(CHOSEN%,0):DY=MY-P(CHOSEN%,1)
2610   IF SQR(DX*DX+DY*DY)>R(CHOSEN%) THEN VX=2*DX:VY=2*DY:GOSUB *THROW
2620 GOTO *FIGURES
2630 '
2640 *CHOOSE
2650   X=(MOUSE(4,1)-8)/100:Y=(MOUSE(5,1)-8)/100
2660   FOR I=0 TO BALLS%-1
2670     DX=X-P(I,0):DY=Y-P(I,1):IF SQR(DX*DX+DY*DY)<=R(I) THEN CHOSEN%=I
2680   NEXT
2690 GOTO *SETTINGS
2700 '
2710 '------------------------------------------------------------ the form
2720 *FORM ' works out one collision, and leaves the animation as it was
2730   OLD.MODEL%=MODEL%:OLD.E=E:OLD.U=U:I=BALLS%:J=I+1
2740   SCREEN 3,0,0,1:CLS 3:LINE(0,0)-(639,47),1,BF:LINE(0,48)-(639,48),2
2750   COLOR 6:LOCATE 0,1,1:PRINT "ONE COLLISION";
2760   COLOR 5:PRINT "   P is a centre and V a velocity":PRINT:PRINT:COLOR 7
2770   ON ERROR GOTO *TOO.LARGE
2780 *ASK.MODEL
2790   INPUT "Model (1, 2 or 3) ";X
2800   IF X=1 OR X=2 OR X=3 THEN MODEL%=X:GOTO *ASK.E
2810   WHY$="The model must be 1, 2 or 3.":GOSUB *REFUSE:GOTO *ASK.MODEL
2820 *ASK.E
2830   INPUT "e,u (each 0 to 1) ";E,U
2840   WHY$="e and u must be from 0 to 1."
2850   IF E<0 OR E>1 OR U<0 OR U>1 THEN GOSUB *REFUSE:GOTO *ASK.E
2860   FOR II=I TO J
2870     N$=CHR$(49+II-I):PRINT
2880 *ASK.MASS
2890     PRINT "m";N$;TAB(18);:INPUT M(II)
2900     WHY$="A mass must be positive."
2910     IF M(II)<=0 THEN GOSUB *REFUSE:GOTO *ASK.MASS
2920 *ASK.CENTRE
2930     PRINT "P";N$;" (x,y,z)";TAB(18);:INPUT P(II,0),P(II,1),P(II,2)
2940     WHY$="The two centres must differ.":GOSUB *DISTANCE
2950     IF II=J AND D=0 THEN GOSUB *REFUSE:GOTO *ASK.CENTRE
2960     PRINT "V";N$;" (x,y,z)";TAB(18);:INPUT V(II,0),V(II,1),V(II,2)
2970   NEXT
2980   GOSUB *COLLIDE:PRINT:COLOR 4
2990   FOR II=I TO J
3000     PRINT "V";CHR$(49+II-I);"'=";
3010     FOR K=0 TO 2
3020       X=V(II,K):IF ABS(X)<5D-11 THEN X=0 ' not -0.000
3030       PRINT USING " ########.##########";X;
3040     NEXT:PRINT
3050   NEXT
3060 *FORM.DONE
3070   ON ERROR GOTO 0:MODEL%=OLD.MODEL%:E=OLD.E:U=OLD.U
3080   FOR K=0 TO 2:P(I,K)=0:P(J,K)=0:NEXT
3090   PRINT:COLOR 5:PRINT "Press a key to go back to the spheres."
3100   IF INPUT$(1)=CHR$(27) THEN *FINISH
3110 RETURN
3120 '
3130 *REFUSE
3140   COLOR 2:PRINT WHY$:COLOR 7
3150 RETURN
3160 '
3170 *TOO.LARGE
3180   IF ERR<>6 AND ERR<>11 THEN ON ERROR GOTO 0
3190   WHY$="Those numbers are too large to work with.":GOSUB *REFUSE
3200 RESUME *FORM.DONE
3210 '
3220 '------------------------------------------------------------- drawing
3230 *PICTURE ' on the hidden page
3240   VIEW(8,8)-(439,391):CLS 2
3250   FOR I=0 TO BALLS%-1
3260     IX=P(I,0)*100:IY=P(I,1)*100:IR=R(I)*100
3270     CIRCLE(IX,IY),IR,0,,,,F:PUT@(IX-IR,IY-IR),SPRITE%(AT%(I)),OR
3280   NEXT
3290   IX=P(CHOSEN%,0)*100:IY=P(CHOSEN%,1)*100
3300   CIRCLE(IX,IY),R(CHOSEN%)*100+3,15
3310   IF AIMING% THEN LINE(IX,IY)-(MX*100,MY*100),15,,&HF0F0
3320 RETURN
3330 '
3340 *FIGURES
3350   ENERGY=0:SHOWN=HITS
3360   FOR I=0 TO BALLS%-1
3370     ENERGY=ENERGY+M(I)*(V(I,0)*V(I,0)+V(I,1)*V(I,1))/2
3380   NEXT
3390   COLOR 7:LOCATE 59,5:PRINT USING "#####.########## J";ENERGY;
3400   LOCATE 69,6:PRINT USING "########";HITS;
3410 RETURN
3420 '
3430 *SETTINGS
3440   COLOR 7:LOCATE 76,8:PRINT USING "#";MODEL%;
3450   LOCATE 74,9:PRINT USING "#.#";E;:LOCATE 74,10:PRINT USING "#.#";U;
3460   LOCATE 70,11:PRINT USING "##.# kg";M(CHOSEN%);
3470 RETURN
3480 '
3490 *SCENE ' the walls and the panel, on both pages
3500   CLS:LOCATE ,,0
3510   FOR PAGE%=0 TO 1
3520     SCREEN 3,0,PAGE%,1:LINE(0,0)-(639,399),1,BF:LINE(4,4)-(443,395),2,BF
3530     RESTORE *RULES:FOR I=1 TO 3:READ Y:LINE(456,Y)-(623,Y),2:NEXT
3540     GOSUB *PICTURE
3550   NEXT:PAGE%=1:SCREEN 3,0,1,1
3560   FOR I=1 TO 18
3570     READ Y,C,A$,B$:COLOR C:LOCATE 57,Y:PRINT A$;
3580     IF B$<>"" THEN COLOR 7:LOCATE 65,Y:PRINT B$;
3590   NEXT
3600   GOSUB *FIGURES
3610 GOTO *SETTINGS
3620 '
3630 *RULES
3640 DATA 55,119,199
3650 DATA 1,6,"COLLIDING SPHERES","", 2,7,"球の衝突と反発係数",""
3660 DATA 4,5,"Kinetic energy","", 6,5,"Collisions",""
3670 DATA 8,5,"Model","", 9,5,"Restitution e","", 10,5,"Tangential  u",""
3680 DATA 11,5,"Ringed mass",""
3690 DATA 13,4,"1 2 3","model", 14,4,"E D","e up, down"
3700 DATA 15,4,"U J","u up, down", 16,4,"S","ring the next"
3710 DATA 17,4,"Arrows","push it", 18,4,"SPACE","throw it"
3720 DATA 19,4,"Mouse","pick and aim", 20,4,"R","restart"
3730 DATA 22,4,"RETURN","one collision", 23,4,"ESC","end"
3740 '
3750 *SETUP ' the palette, and a shaded sprite for each sphere
3760   WIDTH 80,25:CONSOLE 0,25,0,1:COLOR 7,0,,7,2:SCREEN 3,0,1,1:CLS 3
3770   RESTORE *COLOURS:FOR I=0 TO 15:READ J:COLOR=(I,J):NEXT
3780   GOSUB *SCATTER:RESTORE *DISCS
3790   FOR I=0 TO BALLS%-1
3800     IR=R(I)*100:DARK%=3+3*(I MOD 4):LINE(0,0)-(99,99),0,BF
3810     FOR J=0 TO 6 ' smaller and lighter discs, towards the light
3820       IA=DARK%+J\2:IB=DARK%+(J+1)\2
3830       IF J>4 THEN IB=15:IF J>5 THEN IA=15
3840       GOSUB *BLEND:READ X:Y=IR-IR*(1-X)*.42
3850       CIRCLE(Y,Y),IR*X,IA,,,,F,TILE$
3860     NEXT:RESTORE *DISCS
3870     GET@(0,0)-(2*IR,2*IR),SPRITE%(AT%(I))
3880     AT%(I+1)=AT%(I)+2+(IR\4+1)*(2*IR+1)*2
3890   NEXT
3900   MOUSE 0:MOUSE 1,,,1
3910 RETURN
3920 '
3930 *BLEND ' TILE$, a checker of colours IA and IB
3940   TILE$=""
3950   FOR K=0 TO 7
3960     BIT%=2^(K MOD 4):HALF%=&H55*(1+K\4)
3970     TILE$=TILE$+CHR$(SGN(IA AND BIT%)*HALF%+SGN(IB AND BIT%)*(255-HALF%))
3980   NEXT
3990 RETURN
4000 '
4010 *COLOURS ' floor, panel, wall, four hues in three shades, white (GRB)
4020 DATA &H001,&H113,&H548, &H182,&H3C3,&H7F6, &H318,&H62D,&HA6F
4030 DATA &H580,&H9D1,&HDF5, &H503,&H915,&HD58, &HFFF
4040 *DISCS
4050 DATA 1,.92,.8,.6,.44,.22,.12
4060 '
4070 *FINISH
4080   MOUSE 6
4090   COLOR 7,0,,7,0:SCREEN 3,0,1,1:CLS 2:SCREEN 3,0,0,1
4100   CONSOLE 0,25,1,1:CLS 3:LOCATE 0,0,1
4110   IF MENU$<>"" THEN PRINT "Press F1 to go back to the menu."
4120 END
