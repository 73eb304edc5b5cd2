package org.loops.dsl.tests.machine;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.loops.dsl.machine.MachineVerifier.Stage.ALLOCATED;
import static org.loops.dsl.machine.MachineVerifier.Stage.EXPANDED;
import static org.loops.dsl.machine.MachineVerifier.Stage.FINISHED;
import static org.loops.dsl.machine.MachineVerifier.Stage.SELECTED;
import static org.loops.dsl.tests.machine.Listings.SITE;
import static org.loops.dsl.tests.machine.Listings.block;
import static org.loops.dsl.tests.machine.Listings.effect;
import static org.loops.dsl.tests.machine.Listings.exchange;
import static org.loops.dsl.tests.machine.Listings.function;
import static org.loops.dsl.tests.machine.Listings.program;
import static org.loops.dsl.tests.machine.Listings.pseudo;
import static org.loops.dsl.tests.machine.Listings.row;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Condition;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.MachineVerifier;
import org.loops.dsl.machine.MachineVerifier.Stage;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.Value;
import org.loops.dsl.x86.isa.InternalRows;
import org.loops.dsl.x86.isa.X86;
import org.loops.dsl.x86.isa.X86Condition;
import org.loops.dsl.x86.isa.X86Register;

/** Each rule of the verifier passes a right function, and refuses one that differs only in that. */
class MachineVerifierTest {
  private static final Operand RAX = new Operand.Physical(X86Register.RAX);
  private static final Operand RCX = new Operand.Physical(X86Register.RCX);
  private static final Operand RSP = new Operand.Physical(X86Register.RSP);
  private static final Operand XMM0 = new Operand.Physical(X86Register.XMM0);
  private static final Operand X = new Value(0, Bank.GENERAL, 64, Optional.empty());
  private static final Operand Y = new Value(1, Bank.GENERAL, 64, Optional.empty());
  private static final Block.Ending LEAVE = new Block.Leave();
  private static final MachineInstruction ENTER = pseudo(new Opcode.Enter());
  private static final MachineInstruction RETURN = pseudo(new Opcode.Return());
  private static final MachineInstruction RET = effect(InternalRows.RET);
  private static final MachineInstruction NOT = row("NOT_64", RAX, RAX);
  private static final MachineInstruction ROUND = row("AND_64", RSP, RSP, constant(-32));
  private static final String UNBALANCED = "the stack pointer is not back";

  @Test
  void endingsLeadToBlocksOtherThanTheEntry() {
    Block last = block(LEAVE, RET);
    accepts(EXPANDED, blocks(block(new Block.Jump(1)), last));
    refuses(EXPANDED, blocks(), "there is no block");
    refuses(EXPANDED, blocks(block(new Block.Jump(2)), last), "leads to no block");
    refuses(EXPANDED, blocks(block(branch(-1, 1)), last), "leads to no block");
    refuses(EXPANDED, blocks(block(branch(0, 1)), last), "back to the entry");
  }

  @Test
  void enterAndReturnStandAtTheEnds() {
    accepts(ALLOCATED, blocks(block(LEAVE, ENTER, NOT, RETURN)));
    refuses(ALLOCATED, blocks(block(LEAVE, NOT, RETURN)), "`enter` must start");
    refuses(ALLOCATED, blocks(block(LEAVE, ENTER, ENTER, RETURN)), "`enter` must start");
    refuses(ALLOCATED, blocks(block(LEAVE, ENTER, NOT)), "a return must end");
    refuses(ALLOCATED, blocks(block(LEAVE, ENTER, RETURN, NOT)), "a return must end");
    refuses(
        EXPANDED, blocks(block(new Block.Jump(1), RET), block(LEAVE, RET)), "a return must end");
  }

  @Test
  void jumpsGoWhereTheEndingDoes() {
    accepts(FINISHED, fork(branch(2, 1), jumpIf(X86Condition.E, 2)));
    accepts(FINISHED, fork(branch(1, 2), jumpIf(X86Condition.NE, 2)));
    accepts(FINISHED, fork(branch(1, 2), jumpIf(X86Condition.E, 1), jump(2)));
    accepts(FINISHED, fork(new Block.Jump(2), jump(2)));
    String astray = "do not go where its ending does";
    refuses(FINISHED, fork(branch(2, 1), jumpIf(X86Condition.NE, 2)), astray);
    refuses(FINISHED, fork(branch(2, 1), jumpIf(X86Condition.B, 2)), astray);
    refuses(FINISHED, fork(branch(1, 2), jumpIf(X86Condition.E, 1)), astray);
    refuses(FINISHED, fork(new Block.Jump(2)), astray);
    refuses(FINISHED, fork(new Block.Jump(2), jump(7)), astray);
    refuses(FINISHED, fork(new Block.Jump(2), jump(2), NOT), "code follows a jump");
    refuses(EXPANDED, fork(new Block.Jump(2), jump(2)), "before the blocks are laid out");
  }

  @Test
  void callsGoToEarlierFunctions() {
    MachineFunction callee = function("g", block(LEAVE, RET));
    MachineFunction caller = function("f", block(LEAVE, call("g"), RET));
    accepts(FINISHED, program(callee, caller));
    refuses(FINISHED, program(caller, callee), "a callee does not come before it");
    MachineInstruction jumpOut = effect(InternalRows.JMP, new Operand.Callee("g"));
    refuses(
        FINISHED, program(callee, function("f", block(LEAVE, jumpOut, RET))), "a jump to a block");
  }

  @Test
  void valuesComeBeforeAllocationAndRegistersAfter() {
    accepts(SELECTED, body(row("MOV_64", X, Operand.Memory.at(RSP, 8))));
    accepts(ALLOCATED, body(row("MOV_64", RAX, Operand.Memory.at(RCX, 8))));
    refuses(SELECTED, body(row("MOV_64", X, RAX)), "a register stands before");
    refuses(
        SELECTED, body(row("MOV_64", X, Operand.Memory.at(RCX, 8))), "a register stands before");
    refuses(ALLOCATED, body(row("MOV_64", X, RAX)), "a value is left");
    refuses(ALLOCATED, body(row("MOV_64", RAX, Operand.Memory.at(X, 8))), "a value is left");
  }

  @Test
  void operandsHaveAForm() {
    accepts(ALLOCATED, body(row("ADD_64", RAX, RAX, constant(Integer.MAX_VALUE))));
    refuses(ALLOCATED, body(row("ADD_64", RAX, RAX, constant(1L << 31))), "no form");
    refuses(ALLOCATED, body(row("ADD_64", RAX, RAX, XMM0)), "no form");
    refuses(ALLOCATED, body(row("MOV_64", slot(0), slot(8))), "no form");
    refuses(ALLOCATED, body(row("LEA_64", RAX, RCX)), "do not match the ports");
    refuses(ALLOCATED, body(NOT.with(List.of(RAX), List.of())), "do not match the ports");
  }

  @Test
  void addressesCanBeEncoded() {
    accepts(ALLOCATED, load(RSP, RCX, 8, Optional.empty()));
    refuses(ALLOCATED, load(RSP, RCX, 3, Optional.empty()), "an address");
    refuses(ALLOCATED, load(RCX, RSP, 1, Optional.empty()), "an address");
    refuses(ALLOCATED, load(RSP, XMM0, 8, Optional.empty()), "an address");
    refuses(ALLOCATED, load(RSP, RCX, 8, Optional.of("table")), "an address");
  }

  @Test
  void tiedOperandsAreOne() {
    accepts(SELECTED, body(row("NOT_64", Y, X)));
    refuses(SELECTED, body(row("NOT_64", Y, slot(0))), "tied input");
    accepts(ALLOCATED, body(NOT));
    refuses(ALLOCATED, body(row("NOT_64", RCX, RAX)), "tied input");
  }

  @Test
  void fixedOperandsAreInTheirRegisters() {
    Operand rdx = new Operand.Physical(X86Register.RDX);
    accepts(ALLOCATED, body(row("SHL_64", RAX, RAX, RCX), row("CQO_64", rdx, RAX)));
    refuses(ALLOCATED, body(row("SHL_64", RAX, RAX, rdx)), "fixed register");
    refuses(ALLOCATED, body(row("CQO_64", RCX, RAX)), "fixed register");
    refuses(ALLOCATED, body(row("CQO_64", rdx, RCX)), "fixed register");
  }

  @Test
  void pseudoInstructionsTakeRegistersAndEndWithExpansion() {
    accepts(ALLOCATED, body(copy(RAX, RCX), exchange(64, RAX, RCX)));
    refuses(ALLOCATED, body(copy(RAX, slot(0))), "takes only registers");
    refuses(ALLOCATED, body(copy(RAX, XMM0)), "a copy needs");
    refuses(ALLOCATED, body(exchange(64, RAX, RAX)), "an exchange needs");
    refuses(ALLOCATED, body(exchange(64, RAX, XMM0)), "an exchange needs");
    refuses(EXPANDED, blocks(block(LEAVE, copy(RAX, RCX), RET)), "a pseudo-instruction is left");
    refuses(FINISHED, blocks(block(LEAVE, RETURN)), "a pseudo-instruction is left");
  }

  @Test
  void whatIsTakenFromTheStackIsGivenBack() {
    MachineInstruction push = effect(InternalRows.PUSH, RAX);
    MachineInstruction pop = MachineInstruction.of(InternalRows.POP, List.of(RAX), List.of(), SITE);
    accepts(ALLOCATED, body(push, grow(24), row("ADD_64", RSP, RSP, constant(24)), pop));
    accepts(ALLOCATED, body(grow(24), row("LEA_64", RSP, slot(24))));
    refuses(ALLOCATED, body(push), UNBALANCED);
    refuses(ALLOCATED, body(pop), UNBALANCED);
    refuses(ALLOCATED, body(grow(24), row("LEA_64", RSP, slot(16))), UNBALANCED);
    refuses(ALLOCATED, body(grow(24), row("ADD_32", RSP, RSP, constant(24))), UNBALANCED);
  }

  @Test
  void theStackIsBalancedOnEveryPath() {
    Block skip = block(branch(2, 1));
    accepts(EXPANDED, blocks(skip, block(new Block.Jump(2), NOT), block(LEAVE, RET)));
    refuses(
        EXPANDED, blocks(skip, block(new Block.Jump(2), grow(8)), block(LEAVE, RET)), UNBALANCED);

    Block keep = block(new Block.Jump(1), row("MOV_64", RAX, RSP));
    Block loop = block(branch(1, 2), grow(8));
    accepts(EXPANDED, blocks(keep, loop, block(LEAVE, row("MOV_64", RSP, RAX), RET)));
    refuses(EXPANDED, blocks(keep, loop, block(LEAVE, grow(-8), RET)), UNBALANCED);
  }

  @Test
  void aRegisterKeepsTheStackPointerUntilItIsWritten() {
    MachineInstruction save = row("MOV_64", RAX, RSP);
    MachineInstruction restore = row("MOV_64", RSP, RAX);
    MachineFunction caller = function("f", block(LEAVE, save, ROUND, call("g"), restore, RET));
    accepts(FINISHED, program(function("g", block(LEAVE, RET)), caller));
    refuses(FINISHED, program(function("g", block(LEAVE, NOT, RET)), caller), UNBALANCED);
    refuses(ALLOCATED, body(save, ROUND), UNBALANCED);
    refuses(ALLOCATED, body(save, ROUND, NOT, restore), UNBALANCED);
    refuses(ALLOCATED, body(save, ROUND, pseudo(new Opcode.SystemCall("c")), restore), UNBALANCED);
  }

  @Test
  void aSlotKeepsTheStackPointerUntilItIsWritten() {
    accepts(ALLOCATED, throughSlot(row("MOV_64", slot(24), RCX)));
    refuses(ALLOCATED, throughSlot(row("MOV_64", slot(25), RCX)), UNBALANCED);
    refuses(ALLOCATED, throughSlot(row("MOV_8", slot(39), RCX)), UNBALANCED);
    refuses(ALLOCATED, throughSlot(grow(32)), UNBALANCED);
  }

  private static MachineProgram throughSlot(MachineInstruction between) {
    return body(
        row("MOV_64", RAX, RSP),
        grow(40),
        ROUND,
        row("MOV_64", slot(32), RAX),
        between,
        row("MOV_64", RSP, slot(32)));
  }

  private static MachineProgram load(
      Operand base, Operand index, int scale, Optional<String> symbol) {
    return body(
        row(
            "MOV_64",
            RAX,
            new Operand.Memory(Optional.of(base), Optional.of(index), scale, 0, symbol)));
  }

  private static MachineProgram body(MachineInstruction... code) {
    return blocks(
        block(new Block.Jump(1), ENTER), block(new Block.Jump(2), code), block(LEAVE, RETURN));
  }

  private static MachineProgram fork(Block.Ending ending, MachineInstruction... jumps) {
    return blocks(block(ending, jumps), block(LEAVE, RET), block(LEAVE, RET));
  }

  private static MachineProgram blocks(Block... blocks) {
    return program(function("f", blocks));
  }

  private static Block.Ending branch(int taken, int otherwise) {
    return new Block.Branch(X86Condition.E, taken, otherwise, SITE);
  }

  private static MachineInstruction jump(int block) {
    return effect(InternalRows.JMP, new Operand.Label(block));
  }

  private static MachineInstruction jumpIf(Condition condition, int block) {
    return effect(InternalRows.JCC, new Operand.Test(condition), new Operand.Label(block));
  }

  private static MachineInstruction call(String callee) {
    return effect(InternalRows.CALL, new Operand.Callee(callee));
  }

  private static MachineInstruction copy(Operand to, Operand from) {
    return MachineInstruction.copy(to, from, 64, Opcode.Reason.ADDED, SITE);
  }

  private static MachineInstruction grow(int bytes) {
    return row("SUB_64", RSP, RSP, constant(bytes));
  }

  private static Operand slot(int offset) {
    return Operand.Memory.at(RSP, offset);
  }

  private static Operand constant(long value) {
    return new Operand.Immediate(value);
  }

  private static void accepts(Stage stage, MachineProgram program) {
    assertDoesNotThrow(() -> MachineVerifier.verify(program, stage, X86.TARGET));
  }

  private static void refuses(Stage stage, MachineProgram program, String complaint) {
    assertThat(
            assertThrows(
                IllegalStateException.class,
                () -> MachineVerifier.verify(program, stage, X86.TARGET)))
        .hasMessageThat()
        .contains(complaint);
  }
}
