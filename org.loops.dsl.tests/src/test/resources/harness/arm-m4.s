@ The system calls of emulated.c, and its call with junk in the other registers and in the stack.
	.syntax	unified
	.thumb
	.text
	.globl	system_call, call_with_junk, __jasmin_syscall_randombytes__

@ The further arguments are those of an anonymous private mapping.
	.thumb_func
system_call:
	push	{r4, r5, r7, lr}
	mov	r7, r3
	movs	r3, #0x22
	mov	r4, #-1
	movs	r5, #0
	svc	#0
	pop	{r4, r5, r7, pc}

	.thumb_func
call_with_junk:
	push	{r0, r4-r11, lr}
	ldr	r1, =stack_pointer
	str	sp, [r1]
	ldr	r12, [r0, #4]
	sub	r1, sp, #16384
1:	str	r12, [r1], #4
	cmp	sp, r1
	bne	1b
	.irp	index, 4, 5, 6, 7, 8, 9, 10, 11
	add	r\index, r12, #\index
	.endr
	msr	APSR_nzcvq, r12
	ldr	lr, [r0], #12
	ldm	r0, {r0-r3}
	blx	lr
	ldr	r2, =stack_pointer
	ldr	r2, [r2]
	mov	r3, sp
	eors	r3, r2
	mov	sp, r2
	pop	{r2}
	strd	r0, r1, [r2, #12]
	ldr	r0, [r2, #4]
	.irp	index, 4, 5, 6, 7, 8, 9, 10, 11
	add	r1, r0, #\index
	eor	r1, r\index
	orrs	r3, r1
	.endr
	str	r3, [r2, #8]
	pop	{r4-r11, pc}

@ Traps if the stack is misaligned, and leaves junk wherever a function of C may.
	.thumb_func
__jasmin_syscall_randombytes__:
	mov	r2, sp
	lsls	r2, #29
	beq	2f
	udf	#0
1:	movs	r2, #0x5a
	strb	r2, [r0, r1]
2:	subs	r1, #1
	bhs	1b
	.irp	register, r1, r2, r3, r12
	mvn	\register, #99
	.endr
	bx	lr

	.ltorg
	.lcomm	stack_pointer, 4
