package org.loops.dsl.tests.regalloc;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.loops.dsl.arch.Register;
import org.loops.dsl.backend.select.Selection;
import org.loops.dsl.deadcode.DeadCode;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.expansion.Expansion;
import org.loops.dsl.ir.Program;
import org.loops.dsl.lowering.Lowering;
import org.loops.dsl.machine.Block;
import org.loops.dsl.machine.MachineFunction;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.MachinePrinter;
import org.loops.dsl.machine.MachineProgram;
import org.loops.dsl.machine.Opcode;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.machine.RegisterListener;
import org.loops.dsl.memory.MemoryLayout;
import org.loops.dsl.regalloc.Allocation;
import org.loops.dsl.regalloc.Checker;
import org.loops.dsl.regalloc.Convention;
import org.loops.dsl.tests.harness.Compiled;
import org.loops.dsl.webs.Webs;
import org.loops.dsl.x86.isa.CallingConvention;
import org.loops.dsl.x86.isa.X86;
import org.loops.dsl.x86.isa.X86Feature;
import org.loops.dsl.x86.isa.X86Register;
import org.loops.dsl.x86.select.Words;

/** The checker of allocations accepts a right one, and refuses each way of corrupting it. */
class CheckerTest {
  /** No branch leads straight to a join, so the allocator adds no block. */
  private static final String PROGRAM =
      """
      fn scale(reg u64 a b) -> reg u64 { a -= b; a <<= 3; return a; }

      export fn f(reg u64 p n x) -> reg u64 {
        reg u64 high, low;
        while { x = scale(x, n); } (n > 0) {
          high, low = x * [p + 8 * n];
          if high < low { x -= high; } else { x >>= (low & 63); }
          n -= 1;
        }
        x -= p;
        return x;
      }
      """;

  /** The program needs so few registers that it never gets to this one. */
  private static final Operand UNUSED = new Operand.Physical(X86Register.R15);

  private final Reporter reporter = new Reporter();
  private final Program source = Compiled.source(PROGRAM).result().source().program();
  private final MachineProgram before = select(source);
  private final MachineProgram after =
      Allocation.allocate(
          before,
          source,
          X86.TARGET,
          CallingConvention.SYSTEM_V,
          reporter,
          RegisterListener.NONE,
          Optional.empty());
  private final MachineFunction selected = before.functions().get(1);
  private final MachineFunction allocated = after.functions().get(1);
  private final Convention callee = convention(after.functions().get(0));

  private MachineProgram select(Program typed) {
    Program lowered = Lowering.lower(typed, X86.TARGET);
    Program expanded =
        Webs.split(DeadCode.remove(Expansion.expand(lowered, true, reporter)), reporter);
    return Selection.select(
        MemoryLayout.layOut(expanded, reporter),
        new Selection.Options(
            true, false, X86.TARGET, X86Feature.ALL, CallingConvention.SYSTEM_V, Words::new),
        reporter);
  }

  private static Convention convention(MachineFunction function) {
    List<MachineInstruction> code = function.instructions();
    Set<Register> written = new TreeSet<>(Register.IN_ORDER);
    code.forEach(each -> written.addAll(each.effects().registersWritten()));
    List<Operand> results =
        code.stream()
            .filter(each -> each.opcode() instanceof Opcode.Return)
            .findFirst()
            .orElseThrow()
            .inputs();
    return new Convention(
        Operand.registers(code.get(0).outputs()),
        Operand.registers(results.subList(0, function.source().results().size())),
        written);
  }

  private void check(List<Block> blocks, Convention called, Set<Register> admitted) {
    Convention own = convention(allocated);
    Map<String, Convention> conventions =
        Map.of("scale", called, "f", new Convention(own.parameters(), own.results(), admitted));
    new Checker(selected, conventions, X86.TARGET, CallingConvention.SYSTEM_V).check(blocks);
  }

  private void check(List<Block> blocks) {
    check(blocks, callee, Set.of(X86Register.values()));
  }

  @Test
  void acceptsTheAllocatorsResult() {
    check(allocated.blocks());
  }

  @Test
  void refusesAnyReadOfAnotherRegister() {
    assertThat(
            refusals(
                each ->
                    List.of(
                        each.with(each.outputs(), each.mapRegisters(CheckerTest::moved).inputs()))))
        .isAtLeast(10);
  }

  @Test
  void refusesAnyWriteOfAnotherRegister() {
    assertThat(
            refusals(
                each ->
                    List.of(
                        each.with(each.mapRegisters(CheckerTest::moved).outputs(), each.inputs()))))
        .isAtLeast(8);
  }

  @Test
  void refusesAnyMissingInstructionOrMove() {
    assertThat(refusals(each -> List.of())).isEqualTo(allocated.instructions().size());
  }

  @Test
  void refusesAValueThatACallOverwrites() {
    Set<Register> all = Set.of(X86Register.values());
    Convention greedy = new Convention(callee.parameters(), callee.results(), all);
    assertThat(
            assertThrows(IllegalStateException.class, () -> check(allocated.blocks(), greedy, all)))
        .hasMessageThat()
        .contains("a value is not in its register");
  }

  @Test
  void refusesAnOverwriteThatCallersAreNotToldOf() {
    assertThat(
            assertThrows(
                IllegalStateException.class, () -> check(allocated.blocks(), callee, Set.of())))
        .hasMessageThat()
        .contains("a register is not preserved");
  }

  @Test
  void followsEachExchange() {
    MachineInstruction whole = exchange(X86Register.RDI, X86Register.RSI, 64);
    MachineInstruction half = exchange(X86Register.RDI, X86Register.RSI, 32);
    MachineInstruction withItself = exchange(X86Register.RDI, X86Register.RDI, 64);
    check(afterEntry(whole, whole));
    assertThrows(IllegalStateException.class, () -> check(afterEntry(whole)));
    assertThrows(IllegalStateException.class, () -> check(afterEntry(whole, half)));
    assertThrows(IllegalStateException.class, () -> check(afterEntry(withItself)));
  }

  private MachineInstruction exchange(Register first, Register second, int bits) {
    List<Operand> both = List.of(new Operand.Physical(first), new Operand.Physical(second));
    return new MachineInstruction(new Opcode.Exchange(bits), both, both, allocated.source().site());
  }

  private List<Block> afterEntry(MachineInstruction... added) {
    List<Block> blocks = new ArrayList<>(allocated.blocks());
    List<MachineInstruction> code = new ArrayList<>(blocks.get(0).instructions());
    code.addAll(1, List.of(added));
    blocks.set(0, blocks.get(0).with(code, blocks.get(0).ending()));
    return blocks;
  }

  private static Operand moved(Operand operand) {
    return operand instanceof Operand.Physical ? UNUSED : operand;
  }

  private interface Corruption {
    List<MachineInstruction> of(MachineInstruction instruction);
  }

  /** Corrupts each instruction in turn. All that this changes must be refused; gives how many. */
  private long refusals(Corruption corruption) {
    long count = 0;
    for (int index = 0; index < allocated.blocks().size(); index++) {
      Block block = allocated.blocks().get(index);
      for (int at = 0; at < block.instructions().size(); at++) {
        List<MachineInstruction> code = new ArrayList<>(block.instructions());
        MachineInstruction original = code.remove(at);
        code.addAll(at, corruption.of(original));
        if (!code.equals(block.instructions())) {
          List<Block> blocks = new ArrayList<>(allocated.blocks());
          blocks.set(index, block.with(code, block.ending()));
          assertThrows(
              IllegalStateException.class, () -> check(blocks), MachinePrinter.print(original));
          count++;
        }
      }
    }
    return count;
  }
}
