#include "textflag.h"

// func enter(code *byte, state *abi.State)
TEXT ·enter(SB), NOSPLIT, $0-16
	MOVQ code+0(FP), AX
	MOVQ state+8(FP), BX
	JMP  AX
