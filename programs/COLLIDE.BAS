1000 ' COLLIDE.BAS - a laboratory for spheres that collide
1010 '
1020 ' The equations and the contact test are from ULproject's posts at
1030 ' https://ulprojectmail.blogspot.com. The scene and the form are our own.
1040 ' BOUNCE.BAS has two spheres on one page. Here the physics comes first,
1050 ' and then the main loop, the file, the form and the drawing.
1060 '
1070 COMMON MENU$,PICKED% ' The menu sets these if it starts this program.
1080 DEFDBL A-Z:DEFINT I-K
1090 '
1100 MODEL%=1 ' The models are 1, 2 and 3: see *COLLIDE.
1110 E=1 ' This is the coefficient of restitution, from 0 to 1.
1120 U=1 ' Models 2 and 3 keep this share of the sliding, from 0 to 1.
1130 G=0 ' This is gravity. Try 9.8.
1140 DT=.005# ' One step takes so many seconds. The # means double precision.
1150 XMAX=4.31#:YMAX=3.83# ' The box is so many metres wide and high.
1160 GOTO *SETUP
1170 '
1180 *SPHERES ' Each row above DATA END is a sphere, up to 20. y points down.
1190 '    mass radius  x     y     vx    vy
1200 DATA 12,  .42,   1.0,  1.0,   .6,   .35
1210 DATA 8,   .36,   3.2,  2.8,  -.7,  -.3
1220 DATA 6,   .32,   3.3,   .8,  -.5,   .9
1230 DATA 4,   .28,    .9,  2.9,  1.1,  -.4
1240 DATA 3,   .24,   2.2,  1.9,  -.3,  1.2
1250 DATA 2,   .21,   2.2,   .5,  1.4,   .6
1260 DATA 1.5, .18,   2.1,  3.3, -1.2,  -.9
1270 DATA 1,   .15,   3.8,  1.8, -1.6,   .5
1400 DATA END
1410 '
1420 '------------------------------------------------------------- physics
1430 ' Sphere I has the mass M(I), the radius R(I), the centre P(I,K) and the
1440 ' velocity V(I,K). K is 0, 1 or 2, for x, y or z.
1450 '
1460 *ADVANCE ' The pairs that touch bounce, and then all move on by DT.
1470   FOR I=0 TO BALLS%-2:FOR J=I+1 TO BALLS%-1
1480     DX=P(I,0)-P(J,0):REACH=R(I)+R(J)
1490     IF ABS(DX)<=REACH THEN GOSUB *CONTACT
1500   NEXT J,I
1510   FOR I=0 TO BALLS%-1
1520     K=0:WALL=XMAX:GOSUB *TRAVEL
1530     K=1:WALL=YMAX:IF G=0 THEN GOSUB *TRAVEL ELSE GOSUB *FALL
1540   NEXT
1550   STEPS=STEPS+1
1560 RETURN
1570 '
1580 *CONTACT ' Spheres I and J bounce if they touch and approach each other.
1590   DY=P(I,1)-P(J,1)
1600   IF DX*DX+DY*DY>REACH*REACH THEN RETURN
1610   IF DX*(V(I,0)-V(J,0))+DY*(V(I,1)-V(J,1))>=0 THEN RETURN
1620   GOSUB *COLLIDE:GOSUB *PART:HITS=HITS+1
1630 RETURN
1640 '
1650 *COLLIDE ' Spheres I and J get their velocities after a collision.
1660   ' Each velocity is VN along the normal N, plus W across it.
1670   ' Model 1 changes only VN. Models 2 and 3 change W too.
1680   GOSUB *RESOLVE
1690   A=VN(1):B=VN(2):C=-E:GOSUB *EXCHANGE:VN(1)=A:VN(2)=B
1700   IF MODEL%=2 THEN GOSUB *TWO.TANGENTS
1710   IF MODEL%=3 THEN GOSUB *ONE.DIMENSION
1720   FOR K=0 TO 2
1730     V(I,K)=W(1,K)+VN(1)*N(K)
1740     V(J,K)=W(2,K)+VN(2)*N(K)
1750   NEXT
1760 RETURN
1770 '
1780 *RESOLVE ' In the equations, I is sphere 1 and J is sphere 2.
1790   GOSUB *NORMAL
1800   S%=1:II=I:GOSUB *SPLIT
1810   S%=2:II=J:GOSUB *SPLIT
1820 RETURN
1830 '
1840 *NORMAL ' N points from J to I, whose centres are D apart.
1850   D=0:FOR K=0 TO 2:N(K)=P(I,K)-P(J,K):D=D+N(K)*N(K):NEXT
1860   D=SQR(D):IF D=0 THEN N(0)=1:RETURN
1870   FOR K=0 TO 2:N(K)=N(K)/D:NEXT
1880 RETURN
1890 '
1900 *SPLIT ' The velocity of sphere II is split into VN(S%) and W(S%,K).
1910   VN(S%)=N(0)*V(II,0)+N(1)*V(II,1)+N(2)*V(II,2)
1920   WW=0
1930   FOR K=0 TO 2:W(S%,K)=V(II,K)-VN(S%)*N(K):WW=WW+W(S%,K)*W(S%,K):NEXT
1940   ' WL is the length of W. A mere rounding error counts as 0.
1950   WL(S%)=SQR(WW):IF WL(S%)>1D-12*ABS(VN(S%)) THEN RETURN
1960   WL(S%)=0:FOR K=0 TO 2:W(S%,K)=0:NEXT
1970 RETURN
1980 '
1990 *EXCHANGE ' Speeds A and B keep their momentum. B-A is multiplied by C.
2000   M=M(I)+M(J):MOMENTUM=M(I)*A+M(J)*B:GAP=C*(B-A)
2010   A=(MOMENTUM-M(J)*GAP)/M
2020   B=(MOMENTUM+M(I)*GAP)/M
2030 RETURN
2040 '
2050 *TWO.TANGENTS ' Model 2 damps the speeds along T1 and along T2.
2060   GOSUB *TANGENTS:FOR K=0 TO 2:W(1,K)=0:W(2,K)=0:NEXT
2070   FOR T%=1 TO 2
2080     A=FNALONG(I,T%):B=FNALONG(J,T%):C=U:GOSUB *EXCHANGE
2090     FOR K=0 TO 2:W(1,K)=W(1,K)+A*T(T%,K):W(2,K)=W(2,K)+B*T(T%,K):NEXT
2100   NEXT
2110 RETURN
2120 '
2130 *TANGENTS ' T1 is the direction of W1, or else of W2. T2 is N x T1.
2140   IF WL(1)>0 THEN S%=1 ELSE S%=2
2150   FOR K=0 TO 2:T(1,K)=0:IF WL(S%)>0 THEN T(1,K)=W(S%,K)/WL(S%)
2160   NEXT
2170   T(2,0)=N(1)*T(1,2)-N(2)*T(1,1)
2180   T(2,1)=N(2)*T(1,0)-N(0)*T(1,2)
2190   T(2,2)=N(0)*T(1,1)-N(1)*T(1,0)
2200 RETURN
2210 '
2220 *ONE.DIMENSION ' Model 3 damps the lengths of W1 and W2.
2230   A=WL(1):B=WL(2):C=U:GOSUB *EXCHANGE
2240   FOR K=0 TO 2
2250     IF WL(1)>0 THEN W(1,K)=A*W(1,K)/WL(1)
2260     IF WL(2)>0 THEN W(2,K)=B*W(2,K)/WL(2)
2270   NEXT
2280 RETURN
2290 '
2300 *PART ' I and J move just out of contact, so that they cannot stick.
2310   X=(REACH-D+.000001#)/(M(I)+M(J))
2320   FOR K=0 TO 1
2330     P(I,K)=P(I,K)+X*M(J)*N(K):P(J,K)=P(J,K)-X*M(I)*N(K)
2340   NEXT
2350   II=I:GOSUB *CONFINE:II=J
2360 *CONFINE ' Sphere II stays inside the box.
2370   IF P(II,0)<R(II) THEN P(II,0)=R(II)
2380   IF P(II,1)<R(II) THEN P(II,1)=R(II)
2390   IF P(II,0)>XMAX-R(II) THEN P(II,0)=XMAX-R(II)
2400   IF P(II,1)>YMAX-R(II) THEN P(II,1)=YMAX-R(II)
2410 RETURN
2420 '
2430 *TRAVEL ' Sphere I moves along axis K, or turns back at a wall.
2440   X=P(I,K)+V(I,K)*DT
2450   IF X<R(I) OR X>WALL-R(I) THEN V(I,K)=-V(I,K) ELSE P(I,K)=X
2460 RETURN
2470 '
2480 *FALL ' Gravity acts half before the move and half after, to keep energy.
2490   V(I,K)=V(I,K)+G*DT/2:GOSUB *TRAVEL:V(I,K)=V(I,K)+G*DT/2
2500 RETURN
2510 '
2520 *TOTALS ' This adds up the spheres from FIRST% to LAST%.
2530   ENERGY=0:PX=0:PY=0:PZ=0
2540   FOR II=FIRST% TO LAST%
2550     VX=V(II,0):VY=V(II,1):VZ=V(II,2)
2560     ENERGY=ENERGY+M(II)*(VX*VX+VY*VY+VZ*VZ)/2
2570     PX=PX+M(II)*VX:PY=PY+M(II)*VY:PZ=PZ+M(II)*VZ
2580   NEXT
2590 RETURN
2600 '
2610 '------------------------------------------------------- the main loop
2620 *FRAME ' The steps keep up with the screen's 56.42 frames a second.
2630   IF PAUSED%=0 THEN OWED=OWED+1/56.42#
2640   IF CHANGED% THEN SLOT%=CHANGE%:GOSUB *REMEMBER:CHANGED%=0
2650   WHILE OWED>=DT:GOSUB *ADVANCE:OWED=OWED-DT:WEND
2660   GOSUB *PICTURE
2670   WAIT &HA0,&H20,&H20:WAIT &HA0,&H20
2680   PAGE%=1-PAGE%:SCREEN 3,0,PAGE%,33-32*PAGE%
2690   FRAMES%=(FRAMES%+1) MOD 5:IF FRAMES%=0 OR PAUSED% THEN GOSUB *FIGURES
2700   K$=INKEY$:IF K$=CHR$(27) THEN *FINISH
2710   IF K$<>"" THEN GOSUB *KEYS
2720   GOSUB *POINTER
2730 GOTO *FRAME
2740 '
2750 *KEYS
2760   IF K$>="a" AND K$<="z" THEN K$=CHR$(ASC(K$)-32)
2770   IF K$>="1" AND K$<="3" THEN MODEL%=VAL(K$)
2780   IF K$="E" THEN E=FNSHARE(E+.1#)
2790   IF K$="D" THEN E=FNSHARE(E-.1#)
2800   IF K$="U" THEN U=FNSHARE(U+.1#)
2810   IF K$="J" THEN U=FNSHARE(U-.1#)
2820   IF K$="R" THEN SLOT%=START%:GOSUB *RECALL
2830   IF INSTR("123EDUJR",K$) THEN CHANGED%=1
2840   IF K$="S" THEN CHOSEN%=(CHOSEN%+1) MOD BALLS%
2850   IF K$=" " THEN A=RND*6.283:VX=3*COS(A):VY=3*SIN(A):GOSUB *THROW
2860   IF K$>=CHR$(28) AND K$<=CHR$(31) THEN GOSUB *PUSH
2870   IF K$="V" THEN ARROWS%=(ARROWS%+1) MOD 3
2880   IF K$="P" THEN PAUSED%=1-PAUSED%
2890   IF K$="N" THEN PAUSED%=1:OWED=DT
2900   NOTE$="":IF K$="C" THEN GOSUB *CSV
2910   IF K$=CHR$(13) THEN GOSUB *FORM:GOSUB *SCENE
2920 GOTO *SETTINGS
2930 '
2940 *PUSH ' A cursor key adds half a metre a second.
2950   VX=V(CHOSEN%,0)+((K$=CHR$(29))-(K$=CHR$(28)))/2
2960   VY=V(CHOSEN%,1)+((K$=CHR$(30))-(K$=CHR$(31)))/2
2970 *THROW ' The chosen sphere gets the velocity VX,VY, but at most 5 m/s.
2980   X=SQR(VX*VX+VY*VY)/5:IF X<1 THEN X=1
2990   V(CHOSEN%,0)=VX/X:V(CHOSEN%,1)=VY/X:CHANGED%=1
3000 RETURN
3010 '
3020 *POINTER ' A press on a sphere chooses it, and a release throws it.
3030   IX.AIM=MOUSE(0)-8:IY.AIM=MOUSE(1)-8:AIMING%=MOUSE(2,1)
3040   IF MOUSE(3,1) THEN GOSUB *CHOOSE
3050   IF MOUSE(6,1)=0 THEN RETURN
3060   DX=IX.AIM/DOTS!-P(CHOSEN%,0):DY=IY.AIM/DOTS!-P(CHOSEN%,1)
3070   IF SQR(DX*DX+DY*DY)>R(CHOSEN%) THEN VX=2*DX:VY=2*DY:GOSUB *THROW
3080 RETURN
3090 '
3100 *CHOOSE ' The sphere under the press becomes the chosen one.
3110   X=(MOUSE(4,1)-8)/DOTS!:Y=(MOUSE(5,1)-8)/DOTS!
3120   FOR I=0 TO BALLS%-1
3130     DX=X-P(I,0):DY=Y-P(I,1):IF SQR(DX*DX+DY*DY)<=R(I) THEN CHOSEN%=I
3140   NEXT
3150 GOTO *SETTINGS
3160 '
3170 *REMEMBER ' The state of the motion is copied to a SLOT%.
3180   FOR I=0 TO BALLS%-1:FOR K=0 TO 1
3190     PAST.P(SLOT%,I,K)=P(I,K):PAST.V(SLOT%,I,K)=V(I,K)
3200   NEXT K,I:PAST.STEPS(SLOT%)=STEPS:PAST.HITS(SLOT%)=HITS
3210 RETURN
3220 '
3230 *RECALL ' The state comes back from a SLOT%.
3240   FOR I=0 TO BALLS%-1:FOR K=0 TO 1
3250     P(I,K)=PAST.P(SLOT%,I,K):V(I,K)=PAST.V(SLOT%,I,K)
3260   NEXT K,I:STEPS=PAST.STEPS(SLOT%):HITS=PAST.HITS(SLOT%)
3270 RETURN
3280 '
3290 *TROUBLE ' What an error means depends on what the program was doing.
3300   IF DOING$="form" AND (ERR=6 OR ERR=11) THEN GOOD%=0:RESUME NEXT
3310   IF DOING$="reading" THEN RESUME *QUIT
3320   IF DOING$="naming" AND ERR=53 THEN RESUME *CSV.ROWS
3330   IF DOING$="closing" THEN RESUME NEXT
3340   IF DOING$="naming" OR DOING$="writing" THEN *CSV.TROUBLE
3350   IF ERR<>6 THEN ON ERROR GOTO 0
3360   WHY$="The numbers have grown too large."
3370 RESUME *QUIT
3380 '
3390 '------------------------------------------------------------ the file
3400 *CSV ' The motion since the last change is worked out again, step by step.
3410   SLOT%=PRESENT%:GOSUB *REMEMBER
3420   NOTE$="Writing...":GOSUB *SETTINGS:DOING$="naming":NTH%=0
3430 *CSV.NAME ' The search for a free name ends with "File not found".
3440   NTH%=NTH%+1:FILE$="COLL"+MID$(STR$(NTH%),2)+".CSV"
3450   OPEN FILE$ FOR INPUT AS #1:CLOSE #1
3460 GOTO *CSV.NAME
3470 *CSV.ROWS
3480   DOING$="writing":OPEN FILE$ FOR OUTPUT AS #1
3490   PRINT #1,"t,energy,px,py,collisions";
3500   FOR I=1 TO BALLS%
3510     A$=MID$(STR$(I),2):PRINT #1,",x";A$;",y";A$;",vx";A$;",vy";A$;
3520   NEXT:PRINT #1,""
3530   SLOT%=CHANGE%:GOSUB *RECALL
3540 *CSV.ROW
3550   GOSUB *TOTALS:COMMA$="":X=STEPS*DT:GOSUB *CELL:X=ENERGY:GOSUB *CELL
3560   X=PX:GOSUB *CELL:X=PY:GOSUB *CELL:X=HITS:GOSUB *CELL
3570   FOR I=0 TO BALLS%-1
3580     X=P(I,0):GOSUB *CELL:X=P(I,1):GOSUB *CELL
3590     X=V(I,0):GOSUB *CELL:X=V(I,1):GOSUB *CELL
3600   NEXT:PRINT #1,""
3610   IF STEPS<PAST.STEPS(PRESENT%) THEN GOSUB *ADVANCE:GOTO *CSV.ROW
3620   CLOSE #1:NOTE$="Wrote "+FILE$
3630 *CSV.END
3640   DOING$="closing":CLOSE #1:DOING$="":SLOT%=PRESENT%
3650 GOTO *RECALL
3660 '
3670 *CSV.TROUBLE
3680   NOTE$="Cannot write: error"+STR$(ERR)
3690 RESUME *CSV.END
3700 '
3710 *CELL ' A spreadsheet wants X with no blank, and with E for its exponent.
3720   A$=STR$(X):IF X>=0 THEN A$=MID$(A$,2)
3730   K=INSTR(A$,"D"):IF K THEN MID$(A$,K,1)="E"
3740   PRINT #1,COMMA$;A$;:COMMA$=","
3750 RETURN
3760 '
3770 '------------------------------------------------------------ the form
3780 *FORM ' It works out one collision, with two spheres of its own.
3790   OLD.MODEL%=MODEL%:OLD.E=E:OLD.U=U:DOING$="form"
3800   I=MOST%:J=I+1:FIRST%=I:LAST%=J
3810   SCREEN 3,0,0,1:CLS 3:LINE(0,0)-(639,47),1,BF
3820   RESTORE *FORM.WORDS:GOSUB *WORDS:LOCATE 0,4:COLOR 5
3830   FOR K=1 TO 3:PRINT "Model";STR$(K);": ";MODEL$(K);"   ";:NEXT
3840   PRINT:PRINT:Q%=0
3850 *ASK ' Question Q% wants WANTED%(Q%) numbers, which are about sphere II.
3860   COLOR 7:PRINT ASK$(Q%);TAB(18);KEPT$(Q%);" ";:GOSUB *ANSWER
3870   IF K$=CHR$(27) THEN *FORM.END
3880   IF A$=SPACE$(LEN(A$)) THEN A$=KEPT$(Q%)
3890   ANSWER$=A$:GOSUB *NUMBERS:X=TYPED(0)
3900   IF Q%<5 THEN II=I:K=Q%+1 ELSE II=J:K=Q%-2
3910   IF GOOD% THEN ON K GOSUB *MODEL,*E.U,*MASS,*CENTRE,*SPEED
3920   IF GOOD%=0 THEN COLOR 2:PRINT WHY$:GOTO *ASK
3930   KEPT$(Q%)=ANSWER$:Q%=Q%+1:IF Q%=2 OR Q%=5 THEN PRINT
3940   IF Q%<=7 THEN *ASK
3950 *COMPARE ' The keys 1, 2 and 3 try each model on the same case.
3960   GOSUB *OUTCOME:K$=INPUT$(1)
3970   IF K$>="1" AND K$<="3" THEN MODEL%=VAL(K$):GOTO *COMPARE
3980   IF K$=CHR$(27) THEN *FINISH
3990 *FORM.END
4000   MODEL%=OLD.MODEL%:E=OLD.E:U=OLD.U:DOING$="":FIRST%=0:LAST%=BALLS%-1
4010 RETURN
4020 '
4030 *MODEL ' This and the next four take an answer, or say WHY$ not.
4040   WHY$="The model must be 1, 2 or 3.":GOOD%=(X=1 OR X=2 OR X=3)
4050   IF GOOD% THEN MODEL%=X
4060 RETURN
4070 *E.U
4080   E=X:U=TYPED(1):WHY$="e and u must be from 0 to 1."
4090   GOOD%=(E>=0 AND E<=1 AND U>=0 AND U<=1)
4100 RETURN
4110 *MASS
4120   M(II)=X:WHY$="A mass must be positive.":GOOD%=(X>0)
4130 RETURN
4140 *CENTRE
4150   FOR K=0 TO 2:P(II,K)=TYPED(K):NEXT:IF II=I THEN RETURN
4160   WHY$="The centres are too far apart.":GOSUB *NORMAL
4170   IF GOOD% AND D=0 THEN WHY$="The two centres must differ.":GOOD%=0
4180 RETURN
4190 *SPEED
4200   FOR K=0 TO 2:GIVEN(II-I,K)=TYPED(K):NEXT
4210 RETURN
4220 '
4230 *ANSWER ' This reads A$ as LINE INPUT would, but ESC ends it too.
4240   A$="":PRINT "? ";
4250 *TYPING
4260   IX=8*POS(0):IY=16*CSRLIN+15:LINE(IX,IY)-STEP(7,0),15
4270   K$=INPUT$(1):LINE(IX,IY)-STEP(7,0),0
4280   IF K$=CHR$(13) OR K$=CHR$(27) THEN PRINT:RETURN
4290   IF K$=CHR$(127) THEN K$=CHR$(8)
4300   IF K$=CHR$(8) AND A$<>"" THEN A$=LEFT$(A$,LEN(A$)-1):PRINT RUB$;
4310   IF K$>"~" THEN K$="?"
4320   IF K$>=" " AND LEN(A$)<200 THEN A$=A$+K$:PRINT K$;
4330 GOTO *TYPING
4340 '
4350 *NUMBERS ' The answer is cut at its commas, and its numbers go to TYPED.
4360   WHY$="Type"+STR$(WANTED%(Q%))+" numbers with commas between,"
4370   IF WANTED%(Q%)=1 THEN WHY$="Type a number"
4380   WHY$=WHY$+" below 1E38."
4390   GOOD%=1:REST$=ANSWER$+","
4400   FOR K=0 TO WANTED%(Q%)-1
4410     AT%=INSTR(REST$,","):IF AT%<2 THEN GOOD%=0:RETURN
4420     A$=LEFT$(REST$,AT%-1):REST$=MID$(REST$,AT%+1):GOSUB *NUMBER:TYPED(K)=X
4430   NEXT
4440   IF REST$<>"" THEN GOOD%=0
4450 RETURN
4460 '
4470 *NUMBER ' VAL alone would take 1-2 for 1, so the last digit must count.
4480   X=VAL(A$):B$="" ' B$ is the answer with a 1 for each run of digits.
4490   FOR JJ=1 TO LEN(A$):C$=MID$(A$,JJ,1):IF C$>="0" AND C$<="9" THEN C$="1"
4500     IF C$<>"1" OR RIGHT$(B$,1)<>"1" THEN B$=B$+C$
4510   NEXT:B$=LEFT$(B$,LEN(B$)-1)
4520   IF INSTR("0123456789.# ",RIGHT$(A$,1))=0 THEN GOOD%=0
4530   IF VAL(B$+"0")=VAL(B$+"7") OR ABS(X)>=1D+38 THEN GOOD%=0
4540 RETURN
4550 '
4560 *QUESTIONS ' Each has its count of numbers and its first answer.
4570 DATA "Model (1, 2 or 3)",1,"1", "e,u (each 0 to 1)",2,"1,1"
4580 DATA "m1",1,"1", "P1 (x,y,z)",3,"0,0,0", "V1 (x,y,z)",3,"3,0,0"
4590 DATA "m2",1,"1", "P2 (x,y,z)",3,"2,0,0", "V2 (x,y,z)",3,"-1,0,0"
4600 *FORM.WORDS
4610 DATA 0,0,6,"ONE COLLISION"
4620 DATA 0,1,5,"m is a sphere's mass, P is its centre, and V is its velocity."
4630 DATA 0,2,5,"RETURN alone keeps the value shown. ESC goes back.", -1
4640 '
4650 '------------------------------------------ the drawing of one collision
4660 *OUTCOME ' The collision is drawn, and the new velocities are printed.
4670   CLS 3:LINE(0,0)-(639,47),1,BF:LINE(0,320)-(639,399),1,BF
4680   LINE(319,48)-(319,319),2:RESTORE *OUTCOME.WORDS:GOSUB *WORDS
4690   COLOR 7:LOCATE 16,0:PRINT "Model";STR$(MODEL%);": ";MODEL$(MODEL%);
4700   LOCATE 42,0:PRINT USING "e = #.###  u = #.###";E;U;
4710   FOR S%=1 TO 2
4720     A$="":FOR K=3*S%-1 TO 3*S%+1
4730       A$=A$+LEFT$(ASK$(K),2)+" = "+KEPT$(K)+"   "
4740     NEXT:LOCATE 0,S%:PRINT LEFT$(A$,79);
4750   NEXT
4760   ' Both halves of the figure need one scale, so the outcome comes first.
4770   GOOD%=1:SPEED=0:GOSUB *BEFORE:GOSUB *SCALE:GOSUB *TANGENTS
4780   APART%=(VN(1)>VN(2))
4790   TWISTED%=(ABS(FNALONG(J,2))>1D-09*WL(2)) ' V2 has a part along T2.
4800   GOSUB *COLLIDE:GOSUB *SCALE:IF GOOD%=0 THEN *TOO.LARGE
4810   GOSUB *BEFORE:LEFT%=0:GOSUB *HALF
4820   GOSUB *COLLIDE:LEFT%=40:GOSUB *HALF:IF GOOD%=0 THEN *TOO.LARGE
4830   PRINT
4840   FOR II=I TO J
4850     COLOR 7:PRINT "V";CHR$(49+II-I);"'=";
4860     FOR K=0 TO 2
4870       X=V(II,K):IF ABS(X)<5D-11 THEN X=0 ' This avoids -0.0000000000.
4880       PRINT USING " ########.##########";X;
4890     NEXT:PRINT
4900   NEXT:COLOR 6
4910   A$="The spheres are moving apart: they would not collide."
4920   IF APART% THEN PRINT A$
4930   IF MODEL%=1 AND U<1 THEN PRINT "u has no effect in model 1. ";
4940   IF MODEL%=3 AND U<1 THEN PRINT "Model 3 can change the momentum. ";
4950   IF TWISTED% THEN PRINT "The figure turns the velocities into a plane.";
4960   PRINT
4970 RETURN
4980 '
4990 *TOO.LARGE
5000   COLOR 2:LOCATE 0,20:PRINT "Those numbers are too large to work with."
5010 RETURN
5020 '
5030 *BEFORE ' The velocities go back to those that were typed.
5040   FOR K=0 TO 2:V(I,K)=GIVEN(0,K):V(J,K)=GIVEN(1,K):NEXT
5050 RETURN
5060 '
5070 *SCALE ' SPEED will be 80 dots long. No arrows may meet or stick out.
5080   GOSUB *RESOLVE
5090   FOR S%=1 TO 2
5100     X=SQR(VN(S%)*VN(S%)+WL(S%)*WL(S%)):IF X>SPEED THEN SPEED=X
5110   NEXT
5120   X=.72*(VN(2)-VN(1)):IF X>SPEED THEN SPEED=X
5130 RETURN
5140 '
5150 *HALF ' One half of the figure starts in the column LEFT%.
5160   GOSUB *RESOLVE:GOSUB *TOTALS:IX.MID=8*LEFT%+160
5170   CIRCLE(IX.MID-60,144),60,7,,,,F,6:CIRCLE(IX.MID+60,144),60,4,,,,F,3
5180   INK%=2:IX=IX.MID+152:IY=144:DX!=-304:DY!=0:GOSUB *ARROW
5190   LINE(IX.MID,66)-(IX.MID,222),2
5200   RESTORE *HALF.WORDS:GOSUB *WORDS
5210   FOR S%=1 TO 2:II=I+S%-1:GOSUB *VELOCITY:NEXT
5220   LOCATE LEFT%+24,18:X=ENERGY:GOSUB *FIGURE
5230   LOCATE LEFT%+15,19:X=PX:GOSUB *FIGURE:X=PY:GOSUB *FIGURE
5240   X=PZ:GOSUB *FIGURE:LEFT%=0
5250 RETURN
5260 '
5270 *VELOCITY ' Sphere II gets a white arrow, and one for each of its parts.
5280   NX!=0:WY!=0:IF SPEED>0 THEN NX!=-VN(S%)/SPEED*80:WY!=-WL(S%)/SPEED*80
5290   IF FNALONG(II,1)<-1D-09*WL(S%) THEN WY!=-WY! ' T1 points up.
5300   IX=IX.MID+120*S%-180:IY=144
5310   LINE(IX+NX!,IY)-STEP(0,WY!),11,,&HAAAA:LINE-STEP(-NX!,0),14,,&HAAAA
5320   INK%=14:DX!=NX!:DY!=0:GOSUB *ARROW
5330   INK%=11:DX!=0:DY!=WY!:GOSUB *ARROW
5340   INK%=15:DX!=NX!:DY!=WY!:GOSUB *ARROW:CIRCLE(IX,IY),2,15,,,,F
5350   LOCATE LEFT%+14,15+S%:X=VN(S%):GOSUB *FIGURE
5360   LOCATE LEFT%+24,15+S%:X=WL(S%):GOSUB *FIGURE
5370 RETURN
5380 '
5390 *OUTCOME.WORDS
5400 DATA 0,0,6,"ONE COLLISION", 64,0,5,"N is the normal"
5410 DATA 1,3,6,"Before", 41,3,6,"After"
5420 DATA 0,24,4,"1 2 3", 6,24,7,"try each model", 24,24,4,RETURN
5430 DATA 31,24,7,"back to the spheres", 54,24,4,ESC, 58,24,7,"end", -1
5440 *HALF.WORDS
5450 DATA 16,3,5,"Tangent", 1,7,5,"N", 1,13,7,"Sphere 1", 31,13,7,"Sphere 2"
5460 DATA 1,15,7,"Velocity", 15,15,4,"along N", 24,15,6,"across N"
5470 DATA 1,16,5,"of sphere 1", 33,16,5,"m/s", 1,17,5,"of sphere 2"
5480 DATA 33,17,5,"m/s", 1,18,5,"Kinetic energy", 33,18,5,"J"
5490 DATA 1,19,5,"Momentum x,y,z", -1
5500 '
5510 '------------------------------------------- the drawing of the animation
5520 *PICTURE ' All of this goes on the hidden page.
5530   VIEW(8,8)-(8+WIDE%,8+HIGH%):CLS 2
5540   FOR I=0 TO BALLS%-1
5550     IX=P(I,0)*DOTS!:IY=P(I,1)*DOTS!:IR=RADIUS%(I):IX(I)=IX:IY(I)=IY
5560     IF AT%(I)<0 THEN GOSUB *SHADE ELSE GOSUB *SPRITE
5570   NEXT
5580   INK%=15:IF ARROWS%<2 THEN FOR I=0 TO BALLS%-1:GOSUB *VECTOR:NEXT
5590   IX=IX(CHOSEN%):IY=IY(CHOSEN%):CIRCLE(IX,IY),RADIUS%(CHOSEN%)+3,15
5600   IF AIMING% THEN LINE(IX,IY)-(IX.AIM,IY.AIM),15,,&HF0F0
5610 RETURN
5620 '
5630 *SPRITE ' A black disc clears the place for the picture of sphere I.
5640   CIRCLE(IX,IY),IR,0,,,,F:PUT@(IX-IR,IY-IR),SPRITE%(AT%(I)),OR
5650 RETURN
5660 '
5670 *SHADE ' Sphere I is seven discs, each smaller and lighter than the last.
5680   FOR J=0 TO 6
5690     K=IR*(1-DISC!(J))*.42
5700     CIRCLE(IX-K,IY-K),IR*DISC!(J),RIM%(I MOD 4,J),,,,F,TILE$(I MOD 4,J)
5710   NEXT
5720 RETURN
5730 '
5740 *VECTOR ' 1 m/s is 40 dots long, and 1 kg m/s is 10 dots long.
5750   IF ARROWS%=0 THEN X!=40 ELSE X!=10*M(I)
5760   IX=IX(I):IY=IY(I):DX!=CSNG(V(I,0))*X!:DY!=CSNG(V(I,1))*X!
5770 *ARROW ' It starts at IX,IY, and is DX!,DY! long.
5780   X!=SQR(DX!*DX!+DY!*DY!):IF X!<4 THEN RETURN
5790   HX!=4*DX!/X!:HY!=4*DY!/X!:IF X!>999 THEN DX!=250*HX!:DY!=250*HY!
5800   JX=IX+DX!:JY=IY+DY!:LINE(IX,IY)-(JX,JY),INK%
5810   LINE-STEP(HY!-2*HX!,-HX!-2*HY!),INK%
5820   LINE(JX,JY)-STEP(-HY!-2*HX!,HX!-2*HY!),INK%
5830 RETURN
5840 '
5850 *FIGURES ' These are the numbers that change.
5860   GOSUB *TOTALS:COLOR 7:LOCATE 66,2:PRINT USING "######.###";STEPS*DT;
5870   A$="#######.##########":IF ENERGY>9999999! THEN A$="###.##########^^^^"
5880   LOCATE 58,4:PRINT USING A$;ENERGY;
5890   LOCATE 58,6:X=PX:GOSUB *FIGURE:LOCATE 71,6:X=PY:GOSUB *FIGURE
5900   LOCATE 68,7:PRINT USING "###########";HITS;
5910 RETURN
5920 '
5930 *FIGURE ' X takes eight columns.
5940   IF ABS(X)<.0005 THEN X=0
5950   A$="####.###":IF ABS(X)>99 THEN A$="######.#"
5960   IF ABS(X)>9999 THEN A$="##.#^^^^"
5970   COLOR 7:PRINT USING A$;CSNG(X);
5980 RETURN
5990 '
6000 *SETTINGS ' These are the things on the panel that the keys change.
6010   COLOR 6:LOCATE 57,9
6020   PRINT USING "#: &            &";MODEL%;MODEL$(MODEL%);
6030   LOCATE 75,10:PRINT USING "#.##";E;:LOCATE 75,12:PRINT USING "#.##";U;
6040   LOCATE 68,14:X=M(CHOSEN%):GOSUB *FIGURE
6050   COLOR 6:LOCATE 67,19:PRINT USING "&      &";ARROWS$(ARROWS%);
6060   COLOR 7:LOCATE 59,20:IF PAUSED% THEN PRINT "go on"; ELSE PRINT "pause";
6070   LOCATE 57,13:PRINT SPACE$(22);
6080   IF MODEL%=1 THEN RESTORE *NO.U ELSE RESTORE *U.KEYS
6090   GOSUB *WORDS:IF NOTE$="" AND PAUSED% THEN NOTE$="Paused"
6100   COLOR 6:LOCATE 2,1:PRINT LEFT$(NOTE$+SPACE$(30),30);
6110 GOTO *FIGURES
6120 '
6130 *SCENE ' The walls and the panel go on both pages.
6140   CLS
6150   FOR PAGE%=0 TO 1
6160     SCREEN 3,0,PAGE%,1:LINE(0,0)-(639,399),1,BF
6170     LINE(4,4)-(12+WIDE%,12+HIGH%),2,BF
6180     LINE(450,32)-(637,127),0,BF:LINE(450,224)-(637,303),0,BF
6190     GOSUB *PICTURE
6200   NEXT:PAGE%=1:SCREEN 3,0,1,1
6210   RESTORE *PANEL:GOSUB *WORDS
6220 GOTO *SETTINGS
6230 '
6240 *WORDS ' The DATA give a column, a row, a colour and a text, until a -1.
6250   READ IX:IF IX<0 THEN RETURN
6260   READ IY,K,A$:COLOR K:LOCATE LEFT%+IX,IY:PRINT A$;
6270 GOTO *WORDS
6280 '
6290 *PANEL
6300 DATA 57,0,6,"COLLIDING SPHERES", 57,1,7,"球の衝突と反発係数"
6310 DATA 57,2,5,"Time", 77,2,5,"s", 57,3,5,"Kinetic energy", 77,4,5,"J"
6320 DATA 57,5,5,"Momentum (kg m/s)", 57,6,5,"x", 70,6,5,"y"
6330 DATA 57,7,5,"Collisions", 57,8,4,"1 2 3", 63,8,7,"choose the model"
6340 DATA 57,10,5,"Restitution e"
6350 DATA 57,11,4,E, 59,11,7,"raises,", 67,11,4,D, 69,11,7,"lowers it"
6360 DATA 57,12,5,"Sliding kept u", 57,14,5,"Circled one", 77,14,5,"kg"
6370 DATA 57,15,4,S, 59,15,7,"circles another one"
6380 DATA 57,16,4,"Cursor keys", 69,16,7,"push it"
6390 DATA 57,17,4,SPACE, 63,17,7,"throws it"
6400 DATA 57,18,4,Drag, 62,18,7,"one to throw it"
6410 DATA 57,19,4,V, 59,19,7,"arrows:"
6420 DATA 57,20,4,P, 68,20,4,N, 70,20,7,"one step"
6430 DATA 57,21,4,R, 59,21,7,"restart", 57,22,4,C, 59,22,7,"write a CSV file"
6440 DATA 57,23,4,RETURN, 64,23,7,"study a bounce"
6450 DATA 57,24,4,ESC, 61,24,7,"end", -1
6460 *U.KEYS
6470 DATA 57,13,4,U, 59,13,7,"raises,", 67,13,4,J, 69,13,7,"lowers it", -1
6480 *NO.U
6490 DATA 57,13,7,"(no effect in model 1)", -1
6500 *NAMES
6510 DATA "smooth spheres","two tangents","one dimension"
6520 DATA "velocity","momentum","none"
6530 '
6540 '------------------------------------------------ the start and the end
6550 *SETUP
6560   MOST%=20 ' The box takes so many spheres, and the form has two more.
6570   DIM M(MOST%+1),R(MOST%),P(MOST%+1,2),V(MOST%+1,2)
6580   DIM N(2),VN(2),W(2,2),WL(2),T(2,2)
6590   DIM PAST.P(2,MOST%,1),PAST.V(2,MOST%,1)
6600   START%=0:CHANGE%=1:PRESENT%=2 ' These are the three slots of the past.
6610   DIM SPRITE%(16000),AT%(MOST%),RADIUS%(MOST%),IX(MOST%),IY(MOST%)
6620   ' FNALONG is the speed of sphere II along the tangent T%.
6630   DEF FNALONG(II,T%)=T(T%,0)*V(II,0)+T(T%,1)*V(II,1)+T(T%,2)*V(II,2)
6640   ' FNSHARE rounds X to hundredths, and keeps it from 0 to 1.
6650   DEF FNSHARE(X)=CINT(50*(1+ABS(X)-ABS(X-1)))/100#
6660   ON ERROR GOTO *TROUBLE
6670   WHY$="DT and the sides of the box must be positive."
6680   IF DT<=0 OR XMAX<=0 OR YMAX<=0 THEN *QUIT
6690   X=MODEL%:GOSUB *MODEL:IF GOOD%=0 THEN *QUIT
6700   X=E:TYPED(1)=U:GOSUB *E.U:IF GOOD%=0 THEN *QUIT
6710   DOING$="reading":RESTORE *SPHERES
6720   WHY$="Each row of DATA needs six numbers, and DATA END comes last."
6730 *ROW
6740   I=BALLS%:READ A$:IF A$="END" THEN *ROWS.READ
6750   IF I=MOST% THEN WHY$="The limit is"+STR$(I)+" spheres.":GOTO *QUIT
6760   M(I)=VAL(A$):READ R(I),P(I,0),P(I,1),V(I,0),V(I,1):BALLS%=I+1
6770 GOTO *ROW
6780 *ROWS.READ
6790   DOING$="":LAST%=BALLS%-1
6800   IF BALLS%=0 THEN WHY$="There must be at least one sphere.":GOTO *QUIT
6810   FOR II=0 TO LAST%
6820     WHY$="Sphere"+STR$(II+1)+" must have a positive mass and radius."
6830     IF M(II)<=0 OR R(II)<=0 THEN *QUIT
6840     WHY$="Sphere"+STR$(II+1)+" is too large for the box."
6850     IF 2*R(II)>XMAX OR 2*R(II)>YMAX THEN *QUIT
6860     GOSUB *CONFINE
6870   NEXT
6880 '
6890 *MAKE.ROOM ' Spheres that overlap move apart, or try a random place.
6900   CROWDED%=0:ROUND%=ROUND%+1
6910   FOR I=0 TO BALLS%-2:FOR J=I+1 TO BALLS%-1
6920     DX=P(I,0)-P(J,0):DY=P(I,1)-P(J,1):REACH=R(I)+R(J)
6930     IF DX*DX+DY*DY<REACH*REACH THEN GOSUB *SHOVE
6940   NEXT J,I
6950   WHY$="There is no room in the box for sphere"+STR$(CROWDED%)+"."
6960   IF CROWDED% THEN IF ROUND%<500 THEN *MAKE.ROOM ELSE *QUIT
6970   SLOT%=START%:GOSUB *REMEMBER:CHANGED%=1
6980 '
6990   ' Now the screen, the words and the pictures are made ready.
7000   WIDTH 80,25:CONSOLE 0,25,0,1:COLOR 7,0,,7,2:SCREEN 3,0,1,1:CLS 3
7010   LOCATE ,,0:RUB$=CHR$(29)+" "+CHR$(29):MOUSE 0:MOUSE 1,,,1
7020   RESTORE *QUESTIONS:FOR I=0 TO 7:READ ASK$(I),WANTED%(I),KEPT$(I):NEXT
7030   RESTORE *NAMES:READ MODEL$(1),MODEL$(2),MODEL$(3)
7040   READ ARROWS$(0),ARROWS$(1),ARROWS$(2)
7050   RESTORE *COLOURS:FOR I=0 TO 15:READ J:COLOR=(I,J):NEXT
7060   FOR J=0 TO 6:READ DISC!(J):FOR I=0 TO 3:GOSUB *BLEND:NEXT I,J
7070   DOTS!=431/XMAX:IF DOTS!*YMAX>383 THEN DOTS!=383/YMAX ' This is a metre.
7080   WIDE%=XMAX*DOTS!:HIGH%=YMAX*DOTS!
7090   FOR I=0 TO BALLS%-1:GOSUB *CAPTURE:NEXT
7100   GOSUB *SCENE
7110 GOTO *FRAME
7120 '
7130 *SHOVE ' The smaller of I and J is the one that has no room.
7140   IF R(I)<R(J) THEN II=I ELSE II=J
7150   CROWDED%=II+1
7160   IF ROUND% MOD 25=0 THEN P(II,0)=RND*XMAX:P(II,1)=RND*YMAX:GOTO *CONFINE
7170   REACH=REACH*1.01:GOSUB *NORMAL
7180 GOTO *PART
7190 '
7200 *BLEND ' Disc J of hue I is a checker of the colours IA and IB.
7210   IA=3+3*I+J\2:IB=3+3*I+(J+1)\2:IF J>4 THEN IB=15:IF J>5 THEN IA=15
7220   RIM%(I,J)=IA:A$=""
7230   FOR K=0 TO 7
7240     BIT%=2^(K MOD 4):MASK%=&H55*(1+K\4)
7250     A$=A$+CHR$(SGN(IA AND BIT%)*MASK%+SGN(IB AND BIT%)*(255-MASK%))
7260   NEXT:TILE$(I,J)=A$
7270 RETURN
7280 '
7290 *CAPTURE ' Sphere I becomes a sprite, if SPRITE% still has room for it.
7300   IR=INT(R(I)*DOTS!+.01):RADIUS%(I)=IR:SIZE=2+(IR\4+1)*(2*IR+1)*2#
7310   IF USED+SIZE>16000 THEN AT%(I)=-1:RETURN
7320   AT%(I)=USED:USED=USED+SIZE:IX=IR:IY=IR:CLS 2:GOSUB *SHADE
7330   GET@(0,0)-(2*IR,2*IR),SPRITE%(AT%(I))
7340 RETURN
7350 '
7360 *COLOURS ' A colour has a digit each for green, red and blue.
7370 ' The floor, the panel and the wall come first, and white comes last.
7380 ' Between them are red, blue, yellow and green, each in three shades.
7390 DATA &H001,&H113,&H548, &H182,&H3C3,&H7F6, &H318,&H62D,&HA6F
7400 DATA &H580,&H9D1,&HDF5, &H503,&H915,&HD58, &HFFF
7410 ' These are the sizes of a sphere's seven discs.
7420 DATA 1,.92,.8,.6,.44,.22,.12
7430 '
7440 *QUIT
7450   GOSUB *TIDY:PRINT WHY$
7460 END
7470 '
7480 *FINISH
7490   GOSUB *TIDY
7500   IF MENU$<>"" THEN CHAIN MENU$
7510 END
7520 '
7530 *TIDY ' The screen goes back to how BASIC starts.
7540   DOING$="":MOUSE 6:ON ERROR GOTO 0
7550   COLOR 7,0,,7,0:SCREEN 3,0,1,1:CLS 2:SCREEN 3,0,0,1
7560   CONSOLE 0,25,1,1:CLS 3:LOCATE 0,0,1
7570 RETURN
