package org.loops.dsl.machine;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.loops.dsl.arch.Comparison;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Target;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.term.Term;

/**
 * An assembly file, read back. Each line but a jump or a return is followed by the next one.
 *
 * @param labels the line of the code at which each label stands
 * @param exports the same for each global symbol, by its name in C
 * @param data the read-only bytes from each label up to the next
 */
public record AssemblyListing(
    List<Line> code,
    Map<String, Integer> labels,
    Map<String, Integer> exports,
    Map<String, Data> data) {

  /** Reads a text just as the assembler does, or throws a {@code Refusal} at one of its lines. */
  public interface Reader {
    AssemblyListing read(SourceFile text);
  }

  /**
   * A row, with an operand for each port. An {@link Operand.Label} counts lines of the code, and
   * the symbol of an address is a label of the data.
   */
  public record Line(Instruction row, List<Operand> outputs, List<Operand> inputs, Span span) {
    /** Where it jumps, or what it calls. */
    public Optional<Operand.Destination> destination() {
      return Iterables.getLast(inputs, null) instanceof Operand.Destination to
          ? Optional.of(to)
          : Optional.empty();
    }

    /** Whether the next line can follow it. */
    public boolean runsOn(Target target) {
      PointerEffect effect = target.pointerEffect(row);
      return destination().isEmpty()
          ? effect != PointerEffect.RETURN
          : effect == PointerEffect.CALL || inputs.get(0) instanceof Operand.Test;
    }

    /** The input that a return goes to. It has none if it pops the address without naming it. */
    public Optional<Integer> returnAddress(Target target) {
      Operand stackPointer = new Operand.Physical(target.stackPointer());
      return IntStream.range(0, inputs.size())
          .filter(at -> !inputs.get(at).equals(stackPointer))
          .boxed()
          .reduce((earlier, later) -> later);
    }

    /** Whether a conditional jump is taken. It tests the flags, or compares two of its operands. */
    public Term jumps(Function<Operand, Term> words, Function<Operand.Test, Term> tests) {
      Operand.Test test = (Operand.Test) inputs.get(0);
      return test.condition() instanceof Comparison comparison
          ? comparison.meaning(words.apply(inputs.get(1)), words.apply(inputs.get(2)))
          : tests.apply(test);
    }
  }

  /** Bytes whose address is a multiple of the alignment. */
  public record Data(List<Byte> bytes, int alignment) {}
}
