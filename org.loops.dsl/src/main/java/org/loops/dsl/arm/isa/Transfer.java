package org.loops.dsl.arm.isa;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.RowBuilder;
import org.loops.dsl.ir.Site;
import org.loops.dsl.machine.MachineInstruction;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;

/**
 * The instructions that move registers to or from words that lie side by side. Their address must
 * be a multiple of 4. Only the compiler writes them. All but the pairs take registers in the order
 * of their numbers.
 */
public enum Transfer {
  LDRD,
  STRD,
  LDM,
  STM,
  PUSH,
  POP,
  /** A {@code pop} whose last word goes to the program counter, and is the output of no port. */
  POP_RETURN;

  public static final int WORD_BYTES = 4;

  private static final Map<String, Instruction> ROWS = new ConcurrentHashMap<>();
  private static final Map<String, Transfer> BY_FAMILY =
      Maps.uniqueIndex(List.of(values()), Transfer::name);

  public static Optional<Transfer> of(Instruction row) {
    return Optional.ofNullable(BY_FAMILY.get(row.family()));
  }

  public boolean stores() {
    return this == STRD || this == STM || this == PUSH;
  }

  /** If so, the stack pointer is its last input and its last output. */
  public boolean movesStackPointer() {
    return this == PUSH || this == POP || this == POP_RETURN;
  }

  /** The instruction that moves these registers, from the word at that displacement on. */
  public MachineInstruction of(List<Operand> registers, Operand base, int displacement, Site site) {
    int count = registers.size() + (this == POP_RETURN ? 1 : 0);
    List<Operand> words =
        IntStream.range(0, count)
            .<Operand>mapToObj(at -> Operand.Memory.at(base, displacement + WORD_BYTES * at))
            .toList();
    return of(registers, words, site);
  }

  public MachineInstruction of(List<Operand> registers, List<Operand> words, Site site) {
    List<Operand> outputs = new ArrayList<>(stores() ? words : registers);
    List<Operand> inputs = new ArrayList<>(stores() ? registers : words);
    if (movesStackPointer()) {
      outputs.add(ArmRegister.SP.operand());
      inputs.add(ArmRegister.SP.operand());
    }
    return MachineInstruction.of(row(words.size()), outputs, inputs, site);
  }

  /** For so many words of memory. */
  public Instruction row(int count) {
    return ROWS.computeIfAbsent(this + "_" + count, name -> build(name, count));
  }

  private Instruction build(String name, int count) {
    RowBuilder row = Arm.row().is(Instruction.Trait.NEEDS_ALIGNED_ACCESS);
    int moved = this == POP_RETURN ? count - 1 : count;
    for (int at = 0; at < count; at++) {
      row.in(row.next(), Integer.SIZE, stores() ? ArmKind.REGISTER : ArmKind.MEMORY);
      if (at < moved) {
        row.out(row.next(), Integer.SIZE, stores() ? ArmKind.MEMORY : ArmKind.REGISTER);
      }
    }
    if (movesStackPointer()) {
      Port stackPointer = new Port.Fixed(ArmRegister.SP, Integer.SIZE);
      row.in(stackPointer).out(stackPointer).is(Instruction.Trait.SIDE_EFFECT);
    }
    return row.build(
        name(),
        name,
        (this == POP_RETURN ? POP : this).name().toLowerCase(Locale.ROOT),
        stores() ? "stores several words" : "loads several words",
        given -> {
          List<Term> words = new ArrayList<>(given.subList(0, moved));
          if (movesStackPointer()) {
            words.add(given.get(count).add((stores() ? -count : count) * (long) WORD_BYTES));
          }
          return new Outcome(
              words.stream().map(word -> new Outcome.Result(word, Term.TRUE)).toList(), List.of());
        });
  }
}
