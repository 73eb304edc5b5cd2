package org.loops.dsl.validator.assembly;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Side;
import org.loops.dsl.validator.execution.Symbols;
import org.loops.dsl.validator.logic.Logic;

/** The locations of the processor in one proof. A register is always whole. Trusted. */
final class Machine {
  final Side side;
  final Logic logic;
  final Target target;
  final Templates templates;

  /** Of the function as a whole. */
  final Origin origin;

  final Location memory;
  final MemoryChain words;

  /** Whether the MMX registers are in use, so that C cannot compute with a {@code long double}. */
  final Location mmxInUse;

  private final List<Location> registers;
  private final List<Location> flags;

  Machine(Side side, Target target, Templates templates, Origin origin) {
    this.side = side;
    this.logic = side.logic();
    this.target = target;
    this.templates = templates;
    this.origin = origin;
    this.registers = target.registers().stream().map(side::location).toList();
    this.flags = target.flags().stream().map(side::location).toList();
    this.memory = side.location(Symbols.MEMORY);
    this.words = new MemoryChain(logic.arrays());
    this.mmxInUse = side.location("the state of the MMX registers");
  }

  static Origin origin(AssemblyListing.Line line) {
    return new Origin(Optional.empty(), Optional.of(line.span()));
  }

  Location location(Register register) {
    return registers.get(register.number());
  }

  Location location(Flag flag) {
    return flags.get(flag.number());
  }

  int bits(Register register) {
    return target.bits(register.bank());
  }

  Term pointer(long number) {
    return Term.constant(number, target.pointerBits());
  }

  Term read(Path path, Register register) {
    return path.read(location(register), bits(register));
  }

  /** The value of a register, an immediate or a condition, at the width of a port. */
  Term read(Path path, Operand operand, int bits) {
    if (operand instanceof Operand.Physical physical) {
      return read(path, physical.register()).resize(bits, false);
    }
    return operand instanceof Operand.Test test
        ? logic.under(path.guard(), test.condition().meaning(flag -> path.read(location(flag), 1)))
        : Term.constant(((Operand.Immediate) operand).value(), bits);
  }

  /** A whole register with a word in its low bits, and anything above. */
  Term withJunk(Register register, Term word) {
    int rest = bits(register) - word.bits();
    return rest <= 0
        ? word.extract(0, bits(register))
        : Term.concat(List.of(word, logic.variable("junk in " + register, rest)));
  }

  Term memory(Path path) {
    return path.get(memory).orElseThrow().term();
  }
}
