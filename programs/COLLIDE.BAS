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
2640   GOSUB *WATCH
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
2750 *WATCH ' A key or an edit may change a setting. The file starts from there.
2760   A$=MKD$(MODEL%)+MKD$(E)+MKD$(U)+MKD$(G)+MKD$(DT)
2770   IF A$<>SETTING$ THEN SETTING$=A$:CHANGED%=1:GOSUB *SETTINGS
2780   IF DT<>OLD.DT THEN OLD.DT=DT:STEPS=0 ' The time is STEPS*DT.
2790   IF CHANGED% THEN SLOT%=CHANGE%:GOSUB *REMEMBER:CHANGED%=0
2800 RETURN
2810 '
2820 *KEYS
2830   IF K$>="a" AND K$<="z" THEN K$=CHR$(ASC(K$)-32)
2840   IF K$>="1" AND K$<="3" THEN MODEL%=VAL(K$)
2850   IF K$="E" THEN E=FNSHARE(E+.1#)
2860   IF K$="D" THEN E=FNSHARE(E-.1#)
2870   IF K$="U" THEN U=FNSHARE(U+.1#)
2880   IF K$="J" THEN U=FNSHARE(U-.1#)
2890   IF K$="R" THEN SLOT%=START%:GOSUB *RECALL:CHANGED%=1
2900   IF K$="S" THEN CHOSEN%=(CHOSEN%+1) MOD BALLS%
2910   IF K$=" " THEN A=RND*6.283:VX=3*COS(A):VY=3*SIN(A):GOSUB *THROW
2920   IF K$>=CHR$(28) AND K$<=CHR$(31) THEN GOSUB *PUSH
2930   IF K$="V" THEN ARROWS%=(ARROWS%+1) MOD 3
2940   IF K$="P" THEN PAUSED%=1-PAUSED%
2950   IF K$="N" THEN PAUSED%=1:OWED=DT
2960   NOTE$="":IF K$="C" THEN GOSUB *CSV
2970   IF K$=CHR$(13) THEN GOSUB *FORM:GOSUB *SCENE
2980 GOTO *SETTINGS
2990 '
3000 *PUSH ' A cursor key adds half a metre a second.
3010   VX=V(CHOSEN%,0)+((K$=CHR$(29))-(K$=CHR$(28)))/2
3020   VY=V(CHOSEN%,1)+((K$=CHR$(30))-(K$=CHR$(31)))/2
3030 *THROW ' The chosen sphere gets the velocity VX,VY, but at most 5 m/s.
3040   X=SQR(VX*VX+VY*VY)/5:IF X<1 THEN X=1
3050   V(CHOSEN%,0)=VX/X:V(CHOSEN%,1)=VY/X:CHANGED%=1
3060 RETURN
3070 '
3080 *POINTER ' A press on a sphere chooses it, and a release throws it.
3090   IX.AIM=MOUSE(0)-8:IY.AIM=MOUSE(1)-8:AIMING%=MOUSE(2,1)
3100   IF MOUSE(3,1) THEN GOSUB *CHOOSE
3110   IF MOUSE(6,1)=0 THEN RETURN
3120   DX=IX.AIM/DOTS!-P(CHOSEN%,0):DY=IY.AIM/DOTS!-P(CHOSEN%,1)
3130   IF SQR(DX*DX+DY*DY)>R(CHOSEN%) THEN VX=2*DX:VY=2*DY:GOSUB *THROW
3140 RETURN
3150 '
3160 *CHOOSE ' The sphere under the press becomes the chosen one.
3170   X=(MOUSE(4,1)-8)/DOTS!:Y=(MOUSE(5,1)-8)/DOTS!
3180   FOR I=0 TO BALLS%-1
3190     DX=X-P(I,0):DY=Y-P(I,1):IF SQR(DX*DX+DY*DY)<=R(I) THEN CHOSEN%=I
3200   NEXT
3210 GOTO *SETTINGS
3220 '
3230 *REMEMBER ' The state of the motion is copied to a SLOT%.
3240   FOR I=0 TO BALLS%-1:FOR K=0 TO 1
3250     PAST.P(SLOT%,I,K)=P(I,K):PAST.V(SLOT%,I,K)=V(I,K)
3260   NEXT K,I:PAST.STEPS(SLOT%)=STEPS:PAST.HITS(SLOT%)=HITS
3270 RETURN
3280 '
3290 *RECALL ' The state comes back from a SLOT%.
3300   FOR I=0 TO BALLS%-1:FOR K=0 TO 1
3310     P(I,K)=PAST.P(SLOT%,I,K):V(I,K)=PAST.V(SLOT%,I,K)
3320   NEXT K,I:STEPS=PAST.STEPS(SLOT%):HITS=PAST.HITS(SLOT%)
3330 RETURN
3340 '
3350 *TROUBLE ' What an error means depends on what the program was doing.
3360   IF DOING$="form" AND (ERR=6 OR ERR=11) THEN GOOD%=0:RESUME NEXT
3370   IF DOING$="reading" THEN RESUME *QUIT
3380   IF DOING$="naming" AND ERR=53 THEN RESUME *CSV.ROWS
3390   IF DOING$="closing" THEN RESUME NEXT
3400   IF DOING$="naming" OR DOING$="writing" THEN *CSV.TROUBLE
3410   IF ERR<>6 THEN ON ERROR GOTO 0
3420   WHY$="The numbers have grown too large."
3430 RESUME *QUIT
3440 '
3450 '------------------------------------------------------------ the file
3460 *CSV ' The motion since the last change is worked out again, step by step.
3470   GOSUB *WATCH:SLOT%=PRESENT%:GOSUB *REMEMBER
3480   NOTE$="Writing...":GOSUB *SETTINGS:DOING$="naming":NTH%=0
3490 *CSV.NAME ' The search for a free name ends with "File not found".
3500   NTH%=NTH%+1:FILE$="COLL"+MID$(STR$(NTH%),2)+".CSV"
3510   OPEN FILE$ FOR INPUT AS #1:CLOSE #1
3520 GOTO *CSV.NAME
3530 *CSV.ROWS
3540   DOING$="writing":OPEN FILE$ FOR OUTPUT AS #1
3550   PRINT #1,"t,energy,px,py,collisions";
3560   FOR I=1 TO BALLS%
3570     A$=MID$(STR$(I),2):PRINT #1,",x";A$;",y";A$;",vx";A$;",vy";A$;
3580   NEXT:PRINT #1,""
3590   SLOT%=CHANGE%:GOSUB *RECALL
3600 *CSV.ROW
3610   GOSUB *TOTALS:COMMA$="":X=STEPS*DT:GOSUB *CELL:X=ENERGY:GOSUB *CELL
3620   X=PX:GOSUB *CELL:X=PY:GOSUB *CELL:X=HITS:GOSUB *CELL
3630   FOR I=0 TO BALLS%-1
3640     X=P(I,0):GOSUB *CELL:X=P(I,1):GOSUB *CELL
3650     X=V(I,0):GOSUB *CELL:X=V(I,1):GOSUB *CELL
3660   NEXT:PRINT #1,""
3670   IF STEPS<PAST.STEPS(PRESENT%) THEN GOSUB *ADVANCE:GOTO *CSV.ROW
3680   CLOSE #1:NOTE$="Wrote "+FILE$
3690   ' If the rows do not lead to the present state, they are not its past.
3700   FOR I=0 TO BALLS%-1:FOR K=0 TO 1
3710     IF P(I,K)<>PAST.P(PRESENT%,I,K) THEN CHANGED%=1
3720   NEXT K,I
3730   IF CHANGED% THEN KILL FILE$:NOTE$="No file: the run was edited"
3740 *CSV.END
3750   DOING$="closing":CLOSE #1:DOING$="":SLOT%=PRESENT%
3760 GOTO *RECALL
3770 '
3780 *CSV.TROUBLE
3790   NOTE$="Cannot write: error"+STR$(ERR)
3800 RESUME *CSV.END
3810 '
3820 *CELL ' A spreadsheet wants X with no blank, and with E for its exponent.
3830   A$=STR$(X):IF X>=0 THEN A$=MID$(A$,2)
3840   K=INSTR(A$,"D"):IF K THEN MID$(A$,K,1)="E"
3850   PRINT #1,COMMA$;A$;:COMMA$=","
3860 RETURN
3870 '
3880 '------------------------------------------------------------ the form
3890 *FORM ' It works out one collision, with two spheres of its own.
3900   OLD.MODEL%=MODEL%:OLD.E=E:OLD.U=U:DOING$="form"
3910   I=MOST%:J=I+1:FIRST%=I:LAST%=J
3920   SCREEN 3,0,0,1:CLS 3:LINE(0,0)-(639,47),1,BF
3930   RESTORE *FORM.WORDS:GOSUB *WORDS:LOCATE 0,4:COLOR 5
3940   FOR K=1 TO 3:PRINT "Model";STR$(K);": ";MODEL$(K);"   ";:NEXT
3950   PRINT:PRINT:Q%=0
3960 *ASK ' Question Q% wants WANTED%(Q%) numbers, which are about sphere II.
3970   COLOR 7:PRINT ASK$(Q%);TAB(18);KEPT$(Q%);" ";:GOSUB *ANSWER
3980   IF K$=CHR$(27) THEN *FORM.END
3990   IF A$=SPACE$(LEN(A$)) THEN A$=KEPT$(Q%)
4000   ANSWER$=A$:GOSUB *NUMBERS:X=TYPED(0)
4010   IF Q%<5 THEN II=I:K=Q%+1 ELSE II=J:K=Q%-2
4020   IF GOOD% THEN ON K GOSUB *MODEL,*E.U,*MASS,*CENTRE,*SPEED
4030   IF GOOD%=0 THEN COLOR 2:PRINT WHY$:GOTO *ASK
4040   KEPT$(Q%)=ANSWER$:Q%=Q%+1:IF Q%=2 OR Q%=5 THEN PRINT
4050   IF Q%<=7 THEN *ASK
4060 *COMPARE ' The keys 1, 2 and 3 try each model on the same case.
4070   GOSUB *OUTCOME:K$=INPUT$(1)
4080   IF K$>="1" AND K$<="3" THEN MODEL%=VAL(K$):GOTO *COMPARE
4090   IF K$=CHR$(27) THEN *FINISH
4100 *FORM.END
4110   MODEL%=OLD.MODEL%:E=OLD.E:U=OLD.U:DOING$="":FIRST%=0:LAST%=BALLS%-1
4120 RETURN
4130 '
4140 *MODEL ' This and the next four take an answer, or say WHY$ not.
4150   WHY$="The model must be 1, 2 or 3.":GOOD%=(X=1 OR X=2 OR X=3)
4160   IF GOOD% THEN MODEL%=X
4170 RETURN
4180 *E.U
4190   E=X:U=TYPED(1):WHY$="e and u must be from 0 to 1."
4200   GOOD%=(E>=0 AND E<=1 AND U>=0 AND U<=1)
4210 RETURN
4220 *MASS
4230   M(II)=X:WHY$="A mass must be positive.":GOOD%=(X>0)
4240 RETURN
4250 *CENTRE
4260   FOR K=0 TO 2:P(II,K)=TYPED(K):NEXT:IF II=I THEN RETURN
4270   WHY$="The centres are too far apart.":GOSUB *NORMAL
4280   IF GOOD% AND D=0 THEN WHY$="The two centres must differ.":GOOD%=0
4290 RETURN
4300 *SPEED
4310   FOR K=0 TO 2:GIVEN(II-I,K)=TYPED(K):NEXT
4320 RETURN
4330 '
4340 *ANSWER ' This reads A$ as LINE INPUT would, but ESC ends it too.
4350   A$="":PRINT "? ";
4360 *TYPING
4370   IX=8*POS(0):IY=16*CSRLIN+15:LINE(IX,IY)-STEP(7,0),15
4380   K$=INPUT$(1):LINE(IX,IY)-STEP(7,0),0
4390   IF K$=CHR$(13) OR K$=CHR$(27) THEN PRINT:RETURN
4400   IF K$=CHR$(127) THEN K$=CHR$(8)
4410   IF K$=CHR$(8) AND A$<>"" THEN A$=LEFT$(A$,LEN(A$)-1):PRINT RUB$;
4420   IF K$>"~" THEN K$="?"
4430   IF K$>=" " AND LEN(A$)<200 THEN A$=A$+K$:PRINT K$;
4440 GOTO *TYPING
4450 '
4460 *NUMBERS ' The answer is cut at its commas, and its numbers go to TYPED.
4470   WHY$="Type"+STR$(WANTED%(Q%))+" numbers with commas between,"
4480   IF WANTED%(Q%)=1 THEN WHY$="Type a number"
4490   WHY$=WHY$+" below 1E38."
4500   GOOD%=1:REST$=ANSWER$+","
4510   FOR K=0 TO WANTED%(Q%)-1
4520     AT%=INSTR(REST$,","):IF AT%<2 THEN GOOD%=0:RETURN
4530     A$=LEFT$(REST$,AT%-1):REST$=MID$(REST$,AT%+1):GOSUB *NUMBER:TYPED(K)=X
4540   NEXT
4550   IF REST$<>"" THEN GOOD%=0
4560 RETURN
4570 '
4580 *NUMBER ' VAL alone would take 1-2 for 1, so the last digit must count.
4590   X=VAL(A$):B$="" ' B$ is the answer with a 1 for each run of digits.
4600   FOR JJ=1 TO LEN(A$):C$=MID$(A$,JJ,1):IF C$>="0" AND C$<="9" THEN C$="1"
4610     IF C$<>"1" OR RIGHT$(B$,1)<>"1" THEN B$=B$+C$
4620   NEXT:B$=LEFT$(B$,LEN(B$)-1)
4630   IF INSTR("0123456789.# ",RIGHT$(A$,1))=0 THEN GOOD%=0
4640   IF VAL(B$+"0")=VAL(B$+"7") OR ABS(X)>=1D+38 THEN GOOD%=0
4650 RETURN
4660 '
4670 *QUESTIONS ' Each has its count of numbers and its first answer.
4680 DATA "Model (1, 2 or 3)",1,"1", "e,u (each 0 to 1)",2,"1,1"
4690 DATA "m1",1,"1", "P1 (x,y,z)",3,"0,0,0", "V1 (x,y,z)",3,"3,0,0"
4700 DATA "m2",1,"1", "P2 (x,y,z)",3,"2,0,0", "V2 (x,y,z)",3,"-1,0,0"
4710 *FORM.WORDS
4720 DATA 0,0,6,"ONE COLLISION"
4730 DATA 0,1,5,"m is a sphere's mass, P is its centre, and V is its velocity."
4740 DATA 0,2,5,"RETURN alone keeps the value shown. ESC goes back.", -1
4750 '
4760 '------------------------------------------ the drawing of one collision
4770 *OUTCOME ' The collision is drawn, and the new velocities are printed.
4780   CLS 3:LINE(0,0)-(639,47),1,BF:LINE(0,320)-(639,399),1,BF
4790   LINE(319,48)-(319,319),2:RESTORE *OUTCOME.WORDS:GOSUB *WORDS
4800   COLOR 7:LOCATE 16,0:PRINT "Model";STR$(MODEL%);": ";MODEL$(MODEL%);
4810   LOCATE 42,0:PRINT USING "e = #.###  u = #.###";E;U;
4820   FOR S%=1 TO 2
4830     A$="":FOR K=3*S%-1 TO 3*S%+1
4840       A$=A$+LEFT$(ASK$(K),2)+" = "+KEPT$(K)+"   "
4850     NEXT:LOCATE 0,S%:PRINT LEFT$(A$,79);
4860   NEXT
4870   ' Both halves of the figure need one scale, so the outcome comes first.
4880   GOOD%=1:SPEED=0:GOSUB *BEFORE:GOSUB *SCALE:GOSUB *TANGENTS
4890   APART%=(VN(1)>VN(2))
4900   TWISTED%=(ABS(FNALONG(J,2))>1D-09*WL(2)) ' V2 has a part along T2.
4910   GOSUB *COLLIDE:GOSUB *SCALE:IF GOOD%=0 THEN *TOO.LARGE
4920   GOSUB *BEFORE:LEFT%=0:GOSUB *HALF
4930   GOSUB *COLLIDE:LEFT%=40:GOSUB *HALF:IF GOOD%=0 THEN *TOO.LARGE
4940   PRINT
4950   FOR II=I TO J
4960     COLOR 7:PRINT "V";CHR$(49+II-I);"'=";
4970     FOR K=0 TO 2
4980       X=V(II,K):IF ABS(X)<5D-11 THEN X=0 ' This avoids -0.0000000000.
4990       PRINT USING " ########.##########";X;
5000     NEXT:PRINT
5010   NEXT:COLOR 6
5020   A$="The spheres are moving apart: they would not collide."
5030   IF APART% THEN PRINT A$
5040   IF MODEL%=1 AND U<1 THEN PRINT "u has no effect in model 1. ";
5050   IF MODEL%=3 AND U<1 THEN PRINT "Model 3 can change the momentum. ";
5060   IF TWISTED% THEN PRINT "The figure turns the velocities into a plane.";
5070   PRINT
5080 RETURN
5090 '
5100 *TOO.LARGE
5110   COLOR 2:LOCATE 0,20:PRINT "Those numbers are too large to work with."
5120 RETURN
5130 '
5140 *BEFORE ' The velocities go back to those that were typed.
5150   FOR K=0 TO 2:V(I,K)=GIVEN(0,K):V(J,K)=GIVEN(1,K):NEXT
5160 RETURN
5170 '
5180 *SCALE ' SPEED will be 80 dots long. No arrows may meet or stick out.
5190   GOSUB *RESOLVE
5200   FOR S%=1 TO 2
5210     X=SQR(VN(S%)*VN(S%)+WL(S%)*WL(S%)):IF X>SPEED THEN SPEED=X
5220   NEXT
5230   X=.72*(VN(2)-VN(1)):IF X>SPEED THEN SPEED=X
5240 RETURN
5250 '
5260 *HALF ' One half of the figure starts in the column LEFT%.
5270   GOSUB *RESOLVE:GOSUB *TOTALS:IX.MID=8*LEFT%+160
5280   CIRCLE(IX.MID-60,144),60,7,,,,F,6:CIRCLE(IX.MID+60,144),60,4,,,,F,3
5290   INK%=2:IX=IX.MID+152:IY=144:DX!=-304:DY!=0:GOSUB *ARROW
5300   LINE(IX.MID,66)-(IX.MID,222),2
5310   RESTORE *HALF.WORDS:GOSUB *WORDS
5320   FOR S%=1 TO 2:II=I+S%-1:GOSUB *VELOCITY:NEXT
5330   LOCATE LEFT%+24,18:X=ENERGY:GOSUB *FIGURE
5340   LOCATE LEFT%+15,19:X=PX:GOSUB *FIGURE:X=PY:GOSUB *FIGURE
5350   X=PZ:GOSUB *FIGURE:LEFT%=0
5360 RETURN
5370 '
5380 *VELOCITY ' Sphere II gets a white arrow, and one for each of its parts.
5390   NX!=0:WY!=0:IF SPEED>0 THEN NX!=-VN(S%)/SPEED*80:WY!=-WL(S%)/SPEED*80
5400   IF FNALONG(II,1)<-1D-09*WL(S%) THEN WY!=-WY! ' T1 points up.
5410   IX=IX.MID+120*S%-180:IY=144
5420   LINE(IX+NX!,IY)-STEP(0,WY!),11,,&HAAAA:LINE-STEP(-NX!,0),14,,&HAAAA
5430   INK%=14:DX!=NX!:DY!=0:GOSUB *ARROW
5440   INK%=11:DX!=0:DY!=WY!:GOSUB *ARROW
5450   INK%=15:DX!=NX!:DY!=WY!:GOSUB *ARROW:CIRCLE(IX,IY),2,15,,,,F
5460   LOCATE LEFT%+14,15+S%:X=VN(S%):GOSUB *FIGURE
5470   LOCATE LEFT%+24,15+S%:X=WL(S%):GOSUB *FIGURE
5480 RETURN
5490 '
5500 *OUTCOME.WORDS
5510 DATA 0,0,6,"ONE COLLISION", 64,0,5,"N is the normal"
5520 DATA 1,3,6,"Before", 41,3,6,"After"
5530 DATA 0,24,4,"1 2 3", 6,24,7,"try each model", 24,24,4,RETURN
5540 DATA 31,24,7,"back to the spheres", 54,24,4,ESC, 58,24,7,"end", -1
5550 *HALF.WORDS
5560 DATA 16,3,5,"Tangent", 1,7,5,"N", 1,13,7,"Sphere 1", 31,13,7,"Sphere 2"
5570 DATA 1,15,7,"Velocity", 15,15,4,"along N", 24,15,6,"across N"
5580 DATA 1,16,5,"of sphere 1", 33,16,5,"m/s", 1,17,5,"of sphere 2"
5590 DATA 33,17,5,"m/s", 1,18,5,"Kinetic energy", 33,18,5,"J"
5600 DATA 1,19,5,"Momentum x,y,z", -1
5610 '
5620 '------------------------------------------- the drawing of the animation
5630 *PICTURE ' All of this goes on the hidden page.
5640   VIEW(8,8)-(8+WIDE%,8+HIGH%):CLS 2
5650   FOR I=0 TO BALLS%-1
5660     IX=P(I,0)*DOTS!:IY=P(I,1)*DOTS!:IR=RADIUS%(I):IX(I)=IX:IY(I)=IY
5670     IF AT%(I)<0 THEN GOSUB *SHADE ELSE GOSUB *SPRITE
5680   NEXT
5690   INK%=15:IF ARROWS%<2 THEN FOR I=0 TO BALLS%-1:GOSUB *VECTOR:NEXT
5700   IX=IX(CHOSEN%):IY=IY(CHOSEN%):CIRCLE(IX,IY),RADIUS%(CHOSEN%)+3,15
5710   IF AIMING% THEN LINE(IX,IY)-(IX.AIM,IY.AIM),15,,&HF0F0
5720 RETURN
5730 '
5740 *SPRITE ' A black disc clears the place for the picture of sphere I.
5750   CIRCLE(IX,IY),IR,0,,,,F:PUT@(IX-IR,IY-IR),SPRITE%(AT%(I)),OR
5760 RETURN
5770 '
5780 *SHADE ' Sphere I is seven discs, each smaller and lighter than the last.
5790   FOR J=0 TO 6
5800     K=IR*(1-DISC!(J))*.42
5810     CIRCLE(IX-K,IY-K),IR*DISC!(J),RIM%(I MOD 4,J),,,,F,TILE$(I MOD 4,J)
5820   NEXT
5830 RETURN
5840 '
5850 *VECTOR ' 1 m/s is 40 dots long, and 1 kg m/s is 10 dots long.
5860   IF ARROWS%=0 THEN X!=40 ELSE X!=10*M(I)
5870   IX=IX(I):IY=IY(I):DX!=CSNG(V(I,0))*X!:DY!=CSNG(V(I,1))*X!
5880 *ARROW ' It starts at IX,IY, and is DX!,DY! long.
5890   X!=SQR(DX!*DX!+DY!*DY!):IF X!<4 THEN RETURN
5900   HX!=4*DX!/X!:HY!=4*DY!/X!:IF X!>999 THEN DX!=250*HX!:DY!=250*HY!
5910   JX=IX+DX!:JY=IY+DY!:LINE(IX,IY)-(JX,JY),INK%
5920   LINE-STEP(HY!-2*HX!,-HX!-2*HY!),INK%
5930   LINE(JX,JY)-STEP(-HY!-2*HX!,HX!-2*HY!),INK%
5940 RETURN
5950 '
5960 *FIGURES ' These are the numbers that change.
5970   GOSUB *TOTALS:COLOR 7:LOCATE 66,2:PRINT USING "######.###";STEPS*DT;
5980   A$="#######.##########":IF ENERGY>9999999! THEN A$="###.##########^^^^"
5990   LOCATE 58,4:PRINT USING A$;ENERGY;
6000   LOCATE 58,6:X=PX:GOSUB *FIGURE:LOCATE 71,6:X=PY:GOSUB *FIGURE
6010   LOCATE 68,7:PRINT USING "###########";HITS;
6020 RETURN
6030 '
6040 *FIGURE ' X takes eight columns.
6050   IF ABS(X)<.0005 THEN X=0
6060   A$="####.###":IF ABS(X)>99 THEN A$="######.#"
6070   IF ABS(X)>9999 THEN A$="##.#^^^^"
6080   COLOR 7:PRINT USING A$;CSNG(X);
6090 RETURN
6100 '
6110 *SETTINGS ' These are the things on the panel that the keys change.
6120   COLOR 6:LOCATE 57,9
6130   PRINT USING "#: &            &";MODEL%;MODEL$(MODEL%);
6140   LOCATE 75,10:PRINT USING "#.##";E;:LOCATE 75,12:PRINT USING "#.##";U;
6150   LOCATE 68,14:X=M(CHOSEN%):GOSUB *FIGURE
6160   COLOR 6:LOCATE 67,19:PRINT USING "&      &";ARROWS$(ARROWS%);
6170   COLOR 7:LOCATE 59,20:IF PAUSED% THEN PRINT "go on"; ELSE PRINT "pause";
6180   LOCATE 57,13:PRINT SPACE$(22);
6190   IF MODEL%=1 THEN RESTORE *NO.U ELSE RESTORE *U.KEYS
6200   GOSUB *WORDS:IF NOTE$="" AND PAUSED% THEN NOTE$="Paused"
6210   COLOR 6:LOCATE 2,1:PRINT LEFT$(NOTE$+SPACE$(30),30);
6220 GOTO *FIGURES
6230 '
6240 *SCENE ' The walls and the panel go on both pages.
6250   CLS
6260   FOR PAGE%=0 TO 1
6270     SCREEN 3,0,PAGE%,1:LINE(0,0)-(639,399),1,BF
6280     LINE(4,4)-(12+WIDE%,12+HIGH%),2,BF
6290     LINE(450,32)-(637,127),0,BF:LINE(450,224)-(637,303),0,BF
6300     GOSUB *PICTURE
6310   NEXT:PAGE%=1:SCREEN 3,0,1,1
6320   RESTORE *PANEL:GOSUB *WORDS
6330 GOTO *SETTINGS
6340 '
6350 *WORDS ' The DATA give a column, a row, a colour and a text, until a -1.
6360   READ IX:IF IX<0 THEN RETURN
6370   READ IY,K,A$:COLOR K:LOCATE LEFT%+IX,IY:PRINT A$;
6380 GOTO *WORDS
6390 '
6400 *PANEL
6410 DATA 57,0,6,"COLLIDING SPHERES", 57,1,7,"球の衝突と反発係数"
6420 DATA 57,2,5,"Time", 77,2,5,"s", 57,3,5,"Kinetic energy", 77,4,5,"J"
6430 DATA 57,5,5,"Momentum (kg m/s)", 57,6,5,"x", 70,6,5,"y"
6440 DATA 57,7,5,"Collisions", 57,8,4,"1 2 3", 63,8,7,"choose the model"
6450 DATA 57,10,5,"Restitution e"
6460 DATA 57,11,4,E, 59,11,7,"raises,", 67,11,4,D, 69,11,7,"lowers it"
6470 DATA 57,12,5,"Sliding kept u", 57,14,5,"Circled one", 77,14,5,"kg"
6480 DATA 57,15,4,S, 59,15,7,"circles another one"
6490 DATA 57,16,4,"Cursor keys", 69,16,7,"push it"
6500 DATA 57,17,4,SPACE, 63,17,7,"throws it"
6510 DATA 57,18,4,Drag, 62,18,7,"one to throw it"
6520 DATA 57,19,4,V, 59,19,7,"arrows:"
6530 DATA 57,20,4,P, 68,20,4,N, 70,20,7,"one step"
6540 DATA 57,21,4,R, 59,21,7,"restart", 57,22,4,C, 59,22,7,"write a CSV file"
6550 DATA 57,23,4,RETURN, 64,23,7,"study a bounce"
6560 DATA 57,24,4,ESC, 61,24,7,"end", -1
6570 *U.KEYS
6580 DATA 57,13,4,U, 59,13,7,"raises,", 67,13,4,J, 69,13,7,"lowers it", -1
6590 *NO.U
6600 DATA 57,13,7,"(no effect in model 1)", -1
6610 *NAMES
6620 DATA "smooth spheres","two tangents","one dimension"
6630 DATA "velocity","momentum","none"
6640 '
6650 '------------------------------------------------ the start and the end
6660 *SETUP
6670   MOST%=20 ' The box takes so many spheres, and the form has two more.
6680   DIM M(MOST%+1),R(MOST%),P(MOST%+1,2),V(MOST%+1,2)
6690   DIM N(2),VN(2),W(2,2),WL(2),T(2,2)
6700   DIM PAST.P(2,MOST%,1),PAST.V(2,MOST%,1)
6710   START%=0:CHANGE%=1:PRESENT%=2 ' These are the three slots of the past.
6720   DIM SPRITE%(16000),AT%(MOST%),RADIUS%(MOST%),IX(MOST%),IY(MOST%)
6730   ' FNALONG is the speed of sphere II along the tangent T%.
6740   DEF FNALONG(II,T%)=T(T%,0)*V(II,0)+T(T%,1)*V(II,1)+T(T%,2)*V(II,2)
6750   ' FNSHARE rounds X to hundredths, and keeps it from 0 to 1.
6760   DEF FNSHARE(X)=CINT(50*(1+ABS(X)-ABS(X-1)))/100#
6770   ON ERROR GOTO *TROUBLE
6780   WHY$="DT and the sides of the box must be positive."
6790   IF DT<=0 OR XMAX<=0 OR YMAX<=0 THEN *QUIT
6800   X=MODEL%:GOSUB *MODEL:IF GOOD%=0 THEN *QUIT
6810   X=E:TYPED(1)=U:GOSUB *E.U:IF GOOD%=0 THEN *QUIT
6820   DOING$="reading":RESTORE *SPHERES
6830   WHY$="Each row of DATA needs six numbers, and DATA END comes last."
6840 *ROW
6850   I=BALLS%:READ A$:IF A$="END" THEN *ROWS.READ
6860   IF I=MOST% THEN WHY$="The limit is"+STR$(I)+" spheres.":GOTO *QUIT
6870   M(I)=VAL(A$):READ R(I),P(I,0),P(I,1),V(I,0),V(I,1):BALLS%=I+1
6880 GOTO *ROW
6890 *ROWS.READ
6900   DOING$="":LAST%=BALLS%-1
6910   IF BALLS%=0 THEN WHY$="There must be at least one sphere.":GOTO *QUIT
6920   FOR II=0 TO LAST%
6930     WHY$="Sphere"+STR$(II+1)+" must have a positive mass and radius."
6940     IF M(II)<=0 OR R(II)<=0 THEN *QUIT
6950     WHY$="Sphere"+STR$(II+1)+" is too large for the box."
6960     IF 2*R(II)>XMAX OR 2*R(II)>YMAX THEN *QUIT
6970     GOSUB *CONFINE
6980   NEXT
6990 '
7000 *MAKE.ROOM ' Spheres that overlap move apart, or try a random place.
7010   CROWDED%=0:ROUND%=ROUND%+1
7020   FOR I=0 TO BALLS%-2:FOR J=I+1 TO BALLS%-1
7030     DX=P(I,0)-P(J,0):DY=P(I,1)-P(J,1):REACH=R(I)+R(J)
7040     IF DX*DX+DY*DY<REACH*REACH THEN GOSUB *SHOVE
7050   NEXT J,I
7060   WHY$="There is no room in the box for sphere"+STR$(CROWDED%)+"."
7070   IF CROWDED% THEN IF ROUND%<500 THEN *MAKE.ROOM ELSE *QUIT
7080   SLOT%=START%:GOSUB *REMEMBER:CHANGED%=1
7090 '
7100   ' Now the screen, the words and the pictures are made ready.
7110   WIDTH 80,25:CONSOLE 0,25,0,1:COLOR 7,0,,7,2:SCREEN 3,0,1,1:CLS 3
7120   LOCATE ,,0:RUB$=CHR$(29)+" "+CHR$(29):MOUSE 0:MOUSE 1,,,1
7130   RESTORE *QUESTIONS:FOR I=0 TO 7:READ ASK$(I),WANTED%(I),KEPT$(I):NEXT
7140   RESTORE *NAMES:READ MODEL$(1),MODEL$(2),MODEL$(3)
7150   READ ARROWS$(0),ARROWS$(1),ARROWS$(2)
7160   RESTORE *COLOURS:FOR I=0 TO 15:READ J:COLOR=(I,J):NEXT
7170   FOR J=0 TO 6:READ DISC!(J):FOR I=0 TO 3:GOSUB *BLEND:NEXT I,J
7180   DOTS!=431/XMAX:IF DOTS!*YMAX>383 THEN DOTS!=383/YMAX ' This is a metre.
7190   WIDE%=XMAX*DOTS!:HIGH%=YMAX*DOTS!
7200   FOR I=0 TO BALLS%-1:GOSUB *CAPTURE:NEXT
7210   GOSUB *SCENE
7220 GOTO *FRAME
7230 '
7240 *SHOVE ' The smaller of I and J is the one that has no room.
7250   IF R(I)<R(J) THEN II=I ELSE II=J
7260   CROWDED%=II+1
7270   IF ROUND% MOD 25=0 THEN P(II,0)=RND*XMAX:P(II,1)=RND*YMAX:GOTO *CONFINE
7280   REACH=REACH*1.01:GOSUB *NORMAL
7290 GOTO *PART
7300 '
7310 *BLEND ' Disc J of hue I is a checker of the colours IA and IB.
7320   IA=3+3*I+J\2:IB=3+3*I+(J+1)\2:IF J>4 THEN IB=15:IF J>5 THEN IA=15
7330   RIM%(I,J)=IA:A$=""
7340   FOR K=0 TO 7
7350     BIT%=2^(K MOD 4):MASK%=&H55*(1+K\4)
7360     A$=A$+CHR$(SGN(IA AND BIT%)*MASK%+SGN(IB AND BIT%)*(255-MASK%))
7370   NEXT:TILE$(I,J)=A$
7380 RETURN
7390 '
7400 *CAPTURE ' Sphere I becomes a sprite, if SPRITE% still has room for it.
7410   IR=INT(R(I)*DOTS!+.01):RADIUS%(I)=IR:SIZE=2+(IR\4+1)*(2*IR+1)*2#
7420   IF USED+SIZE>16000 THEN AT%(I)=-1:RETURN
7430   AT%(I)=USED:USED=USED+SIZE:IX=IR:IY=IR:CLS 2:GOSUB *SHADE
7440   GET@(0,0)-(2*IR,2*IR),SPRITE%(AT%(I))
7450 RETURN
7460 '
7470 *COLOURS ' A colour has a digit each for green, red and blue.
7480 ' The floor, the panel and the wall come first, and white comes last.
7490 ' Between them are red, blue, yellow and green, each in three shades.
7500 DATA &H001,&H113,&H548, &H182,&H3C3,&H7F6, &H318,&H62D,&HA6F
7510 DATA &H580,&H9D1,&HDF5, &H503,&H915,&HD58, &HFFF
7520 ' These are the sizes of a sphere's seven discs.
7530 DATA 1,.92,.8,.6,.44,.22,.12
7540 '
7550 *QUIT
7560   GOSUB *TIDY:PRINT WHY$
7570 END
7580 '
7590 *FINISH
7600   GOSUB *TIDY
7610   IF MENU$<>"" THEN CHAIN MENU$
7620 END
7630 '
7640 *TIDY ' The screen goes back to how BASIC starts.
7650   DOING$="":MOUSE 6:ON ERROR GOTO 0
7660   COLOR 7,0,,7,0:SCREEN 3,0,1,1:CLS 2:SCREEN 3,0,0,1
7670   CONSOLE 0,25,1,1:CLS 3:LOCATE 0,0,1
7680 RETURN
