# void call_with_junk(struct call *): makes the call that runner.c describes. All else that the
# callee could read holds junk, and all that it must preserve is checked.
	.intel_syntax noprefix
	.set	FUNCTION, 0
	.set	JUNK, 8
	.set	CLOBBERED, 16
	.set	WORDS, 24
	.set	VECTORS, 72
	.set	STACK_WORDS, 8192

	.text
	.globl	call_with_junk
call_with_junk:
	.irp	saved, rbx, rbp, r12, r13, r14, r15, rdi
	push	\saved
	.endr
	mov	[rip + stack_before], rsp
	mov	r11, rdi
	mov	rax, [r11 + JUNK]
	lea	rdi, [rsp - 8 * STACK_WORDS]
	mov	ecx, STACK_WORDS
	rep stosq
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7
	movq	mm\n, rax
	vmovdqu	ymm\n, [r11 + VECTORS + 32 * \n]
	.endr
	.irp	n, 8, 9, 10, 11, 12, 13, 14, 15
	vpbroadcastq ymm\n, [r11 + JUNK]
	.endr
	.set	at, 0
	.irp	argument, rdi, rsi, rdx, rcx, r8, r9
	mov	\argument, [r11 + WORDS + at]
	.set	at, at + 8
	.endr
	# Each saved register gets a value of its own, so that an exchange is noticed too.
	.set	at, 1
	.irp	saved, rbx, rbp, r12, r13, r14, r15
	lea	\saved, [rax + at]
	.set	at, at + 1
	.endr
	mov	r10, rax
	add	r10, rax
	call	[r11 + FUNCTION]

	mov	rcx, rsp
	mov	rsp, [rip + stack_before]
	sub	rcx, rsp
	pop	r11
	mov	[r11 + WORDS], rax
	mov	[r11 + WORDS + 8], rdx
	vmovdqu	[r11 + VECTORS], ymm0
	vmovdqu	[r11 + VECTORS + 32], ymm1
	.irp	saved, r15, r14, r13, r12, rbp, rbx
	.set	at, at - 1
	sub	\saved, at
	sub	\saved, [r11 + JUNK]
	or	rcx, \saved
	pop	\saved
	.endr
	mov	[r11 + CLOBBERED], rcx
	emms
	vzeroupper
	ret

# The system call of #randombytes. It gives the bytes 0x5a, and ruins all that C may ruin.
	.globl	__jasmin_syscall_randombytes__
__jasmin_syscall_randombytes__:
	push	rdi
	mov	rcx, rsi
	mov	al, 0x5a
	rep stosb
	pop	rax
	.irp	scratch, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	movabs	\scratch, 0x0badf00d0badf00d
	.endr
	vzeroall
	ret

	.lcomm	stack_before, 8
	.section .note.GNU-stack, "", @progbits
