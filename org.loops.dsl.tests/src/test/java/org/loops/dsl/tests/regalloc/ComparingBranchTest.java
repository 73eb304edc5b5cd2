package org.loops.dsl.tests.regalloc;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.loops.dsl.tests.machine.Listings.SITE;
import static org.loops.dsl.tests.machine.Listings.block;
import static org.loops.dsl.tests.machine.Listings.function;
import static org.loops.dsl.tests.machine.Listings.program;
import static org.loops.dsl.tests.machine.Listings.pseudo;
import static org.loops.dsl.tests.machine.Listings.row;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.backend.BlockLayout;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.ir.Program;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.MachineVerifier;
import org.loops.dsl.machine.MachineVerifier.Stage;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.RegisterListener;
import org.loops.dsl.machine.Value;
import org.loops.dsl.regalloc.Allocation;
import org.loops.dsl.x86.isa.CallingConvention;
import org.loops.dsl.x86.isa.InstructionSet;
import org.loops.dsl.x86.isa.InternalRows;
import org.loops.dsl.x86.isa.X86;
import org.loops.dsl.x86.isa.X86Condition;

/** A branch may compare registers. No x86 branch does, so the code is made by hand. */
class ComparingBranchTest {
  private final Value x = new Value(0, Bank.GENERAL, 64, Optional.empty());
  private final Value y = new Value(1, Bank.GENERAL, 64, Optional.empty());

  private final MachineInstruction compare = pseudo(new Opcode.Compare(), x);

  /** The extension reads {@code x} in RAX and writes it in RDX, so the back edge must move it. */
  private MachineProgram loop(MachineInstruction... end) {
    List<MachineInstruction> body = new ArrayList<>(List.of(row("CQO_64", x, x)));
    body.addAll(List.of(end));
    return program(
        function(
            "f",
            block(
                new Block.Jump(1),
                new MachineInstruction(new Opcode.Enter(), List.of(x, y), List.of(), SITE)),
            new Block(body, new Block.Branch(X86Condition.NE, 1, 2, SITE), List.of()),
            block(new Block.Leave(), pseudo(new Opcode.Return(), y))));
  }

  private static MachineProgram allocated(MachineProgram code) {
    Program none = new Program(X86.TARGET, List.of(), List.of(), List.of());
    return Allocation.allocate(
        code,
        none,
        X86.TARGET,
        CallingConvention.SYSTEM_V,
        new Reporter(),
        RegisterListener.NONE,
        Optional.empty());
  }

  @Test
  void theMovesOfABackEdgeComeAfterTheBranch() {
    assertThat(allocated(loop()).functions().get(0).blocks()).hasSize(3);
    MachineProgram code = allocated(loop(compare));
    MachineVerifier.verify(code, Stage.ALLOCATED, X86.TARGET);
    assertThat(code.functions().get(0).blocks()).hasSize(4);
    assertThat(Operand.registers(code.functions().get(0).blocks().get(1).compared())).hasSize(1);
  }

  @Test
  void layoutHandsTheOperandsToTheJump() {
    // A row with three inputs stands for such a jump.
    BlockLayout layout = new BlockLayout(InternalRows.JMP, InstructionSet.get("CMOVcc_64"), 1);

    Block block = layout.run(loop(compare), false).functions().get(0).blocks().get(1);
    assertThat(block.instructions()).hasSize(2);
    assertThat(block.instructions().get(1).inputs())
        .containsExactly(new Operand.Test(X86Condition.NE), x, new Operand.Label(1))
        .inOrder();
  }

  @Test
  void theVerifierRefusesCodeAfterAComparison() {
    MachineVerifier.verify(loop(compare), Stage.SELECTED, X86.TARGET);
    MachineProgram wrong = loop(compare, row("NOT_64", x, x));
    assertThat(
            assertThrows(
                IllegalStateException.class,
                () -> MachineVerifier.verify(wrong, Stage.SELECTED, X86.TARGET)))
        .hasMessageThat()
        .contains("a comparison must end");
  }

  @Test
  void aBranchWithOneTargetDropsItsComparison() {
    Block block = block(new Block.Branch(X86Condition.NE, 1, 2, SITE), compare);
    assertThat(block.retargeted(any -> 1)).isEqualTo(block(new Block.Jump(1)));
  }
}
