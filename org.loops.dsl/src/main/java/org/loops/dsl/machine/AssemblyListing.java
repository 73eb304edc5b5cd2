package org.loops.dsl.machine;

import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.diagnostics.SourceFile;
import org.loops.dsl.diagnostics.Span;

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
  }

  /** Bytes whose address is a multiple of the alignment. */
  public record Data(List<Byte> bytes, int alignment) {}
}
