# step(state, function, end_of_memory): calls the function with the registers and flags of the
# state, and with the end of its memory in RBX, and stores them back.
	.set	JASMIN_FLAGS, 0x8c5

	.macro	each move, size, registers:vararg
	.irp	register, \registers
	.if	loading
	\move	offset(%rdi), %\register
	.else
	\move	%\register, offset(%rdi)
	.endif
	.set	offset, offset + \size
	.endr
	.endm

	.macro	all_registers load
	.set	loading, \load
	.set	offset, 0
	each	movq, 8, rax, rcx, rdx, rsi, r8, r9
	each	vmovdqu, 32, ymm0, ymm1, ymm2, ymm9, ymm10
	each	movq, 8, mm0, mm1, mm7
	.endm

	.text
	.globl	step
step:
	push	%rbx
	mov	%rsi, %r11
	mov	%rdx, %rbx
	all_registers 1
	pushq	offset(%rdi)
	popfq
	call	*%r11
	all_registers 0
	pushfq
	popq	offset(%rdi)
	andq	$JASMIN_FLAGS, offset(%rdi)
	emms
	vzeroupper
	pop	%rbx
	ret

	.section .note.GNU-stack, "", @progbits
