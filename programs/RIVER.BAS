1000 ' RIVER.BAS: steer a boat up a river. Machine code scrolls the picture.
1010 ' It needs the extra `cpu`. Left and right steer, and ESC ends.
1020 WIDTH 80,25:CONSOLE 0,25,0,1:SCREEN 3,0,0,1:COLOR 7,0,,7,1:CLS 3
1030 CLEAR ,&H9F00:DEFINT A-Z:DEF SEG=&H9F00
1040 FOR I=0 TO 75:READ B$:POKE I,VAL("&H"+B$):NEXT
1050 SCROLL=0:GRASS=39:ROWS=2:GREEN=4
1060 DIM BOAT(100)
1070 LINE(8,0)-(15,23),6:LINE-(1,23),6:LINE-(8,0),6:PAINT(8,16),6:GET@(0,0)-(15,23),BOAT
1080 COLOR=(1,&H62C):COLOR=(2,&H510):COLOR=(4,&H952):COLOR=(7,&HEEF)
1095 LOCATE 0,24,0:PRINT " ARROWS steer   ESC ends";
1090 *LAUNCH
1100   LINE(0,0)-(639,383),GREEN,BF:LINE(200,0)-(440,383),1,BF
1110   X=312:T!=0:MILES!=0
1120 *FRAME
1130   CALL SCROLL(ROWS):CALL GRASS(GREEN)
1140   T!=T!+.012:MIDDLE=320+130*SIN(T!)+50*SIN(2.7*T!):HALF=50+70/(1+T!/9)
1150   LINE(MIDDLE-HALF,0)-(MIDDLE+HALF,1),1,BF
1160   IF RND<.3 THEN LINE(MIDDLE-HALF+RND*(2*HALF-9),0)-STEP(8,0),7
1170   IF RND<.1 THEN TX=RND*640:IF ABS(TX-MIDDLE)>HALF+14 THEN CIRCLE(TX,12),5+RND*6,0,,,,F,2
1180   X=X+2*((INP(&HE0) AND 16)=0)-2*((INP(&HE0) AND 64)=0)
1190   AGROUND=POINT(X,320)=GREEN OR POINT(X+15,320)=GREEN
1200   MILES!=MILES!+.002:LOCATE 66,24:PRINT USING "###.## miles";MILES!;
1210   PUT@(X,310),BOAT,XOR:WAIT &HA0,&H20,&H20:WAIT &HA0,&H20
1220   IF AGROUND THEN BEEP:GOTO *LAUNCH
1230   PUT@(X,310),BOAT,XOR
1240   IF INKEY$<>CHR$(27) THEN *FRAME
1250 COLOR ,,,,0:CLS 3:LOCATE 0,0,1:END
1260 ' Each routine finds its argument's address at DS:BX, and ends with IRET.
1270 DATA C5,37    :' scroll: lds si,[bx] ; the argument: rows
1280 DATA B0,50    :'   mov al,80
1290 DATA F6,24    :'   mul byte [si]
1300 DATA 89,C5    :'   mov bp,ax ; as bytes
1310 DATA BA,00,A8 :'   mov dx,0A800h ; blue, then red and green
1320 DATA FD       :'   std
1330 DATA 8E,DA    :' plane: mov ds,dx
1340 DATA 8E,C2    :'   mov es,dx
1350 DATA BF,FE,77 :'   mov di,30718 ; the last word above the text
1360 DATA 89,FE    :'   mov si,di
1370 DATA 29,EE    :'   sub si,bp
1380 DATA 89,F1    :'   mov cx,si
1390 DATA D1,E9    :'   shr cx,1
1400 DATA 41       :'   inc cx
1410 DATA F3,A5    :'   rep movsw
1420 DATA 80,C6,08 :'   add dh,8
1430 DATA 80,FE,C0 :'   cmp dh,0C0h
1440 DATA 75,E6    :'   jne plane
1450 DATA CF       :'   iret
1460 DATA C5,37    :' grass: lds si,[bx] ; the argument: a colour
1470 DATA 8A,14    :'   mov dl,[si]
1480 DATA B0,80    :'   mov al,80h ; the GRCG lays tiles
1490 DATA E6,7C    :'   out 7Ch,al
1500 DATA B9,04,00 :'   mov cx,4
1510 DATA D0,EA    :' tile: shr dl,1 ; a bit of it for each plane
1520 DATA 18,C0    :'   sbb al,al
1530 DATA E6,7E    :'   out 7Eh,al
1540 DATA E2,F8    :'   loop tile
1550 DATA B8,00,A8 :'   mov ax,0A800h
1560 DATA 8E,C0    :'   mov es,ax
1570 DATA 31,FF    :'   xor di,di
1580 DATA B9,50,00 :'   mov cx,80 ; the top two rows
1590 DATA FC       :'   cld
1600 DATA F3,AB    :'   rep stosw
1610 DATA 30,C0    :'   xor al,al
1620 DATA E6,7C    :'   out 7Ch,al
1630 DATA CF       :'   iret
