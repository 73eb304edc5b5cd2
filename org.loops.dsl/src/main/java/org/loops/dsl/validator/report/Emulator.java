package org.loops.dsl.validator.report;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Instruction.Trait;
import org.loops.dsl.arch.PointerEffect;
import org.loops.dsl.arch.Port;
import org.loops.dsl.arch.Register;
import org.loops.dsl.arch.Target;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.term.Outcome;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.assembly.CompiledCode;

/**
 * Runs a text on constants, by the rows of its instructions. Whatever the convention or a row
 * leaves open is seeded junk.
 */
final class Emulator {
  private static final int MOST_RANDOM_BYTES = 1 << 20;

  /**
   * One instruction, as it has run. A place is a register, a flag, or the address of a byte.
   *
   * @param words its results, but for the flags
   * @param jumps present for a conditional jump
   */
  record Step(
      int line,
      List<Object> read,
      List<Object> written,
      List<Term> inputs,
      List<Term> words,
      Optional<Boolean> jumps) {}

  /** Is asked before each access, and throws a {@link Stop} to refuse it. */
  interface Guard {
    void access(long address, int bytes, boolean writes, boolean isMisaligned);
  }

  /** Ends a run. Without a fault, it is only the emulator that cannot go on. */
  static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Stop(String fault) {
      super(fault, null, false, false);
    }

    static Stop fault(String what) {
      return new Stop(what);
    }

    static Stop undecided() {
      return new Stop("");
    }

    boolean isFault() {
      return !getMessage().isEmpty();
    }
  }

  private final AssemblyListing text;
  private final Target target;
  private final AddressSpace space;
  private final Abi convention;
  private final Ram memory;
  private final Guard guard;
  private final Random junk;
  private final Random randomBytes;
  private final List<String> labels;
  private final Map<Object, Term> state = new HashMap<>();
  private int line;
  private Step step;

  Emulator(AssemblyListing text, CompiledCode code, Ram memory, Guard guard, long seed) {
    this.text = text;
    this.target = code.target();
    this.space = AddressSpace.of(target);
    this.convention = code.convention();
    this.memory = memory;
    this.guard = guard;
    this.junk = new Random(~seed);
    this.randomBytes = new Random(seed);
    this.labels = text.data().keySet().stream().sorted().toList();
    target.registers().forEach(each -> state.put(each, junk(target.bits(each.bank()))));
    target.flags().forEach(each -> state.put(each, junk(1)));
    state.put(target.stackPointer(), pointer(space.stackTop()));
  }

  Term get(Register register) {
    return state.get(register);
  }

  /** Keeps what the register has above the word. */
  void put(Register register, Term word) {
    int above = get(register).bits() - word.bits();
    state.put(
        register,
        above == 0 ? word : Term.concat(List.of(word, get(register).extract(word.bits(), above))));
  }

  /** The instruction that ran last, as far as it got. */
  Step last() {
    return step;
  }

  /** Calls the code at a line, and tells whether it has returned within the limit. */
  boolean call(int entry, long limit, Consumer<Step> listener) {
    int outside = text.code().size();
    begin(entry);
    if (!space.holds(text)) {
      throw Stop.undecided();
    }
    link(outside);
    for (long left = limit; line != outside && left > 0; left--) {
      begin(line);
      line = run(text.code().get(line));
      listener.accept(step);
    }
    return line == outside;
  }

  private void begin(int number) {
    line = number;
    step =
        new Step(
            line,
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            Optional.empty());
  }

  /** Gives the next line. */
  private int run(AssemblyListing.Line instruction) {
    Instruction row = instruction.row();
    PointerEffect effect = target.pointerEffect(row);
    if (instruction.destination().isPresent()) {
      return transfer(instruction, effect == PointerEffect.CALL);
    }
    for (Port port : row.inputs()) {
      step.inputs().add(input(instruction.inputs().get(step.inputs().size()), port, row));
    }
    if (effect == PointerEffect.PUSH && row.outputs().isEmpty()) {
      push(step.inputs().get(0));
    } else if (effect == PointerEffect.POP && row.inputs().isEmpty()) {
      write(instruction, List.of(pop(row.outputs().get(0).bits())));
    } else if (row.is(Trait.CLEARS_HIGH_HALVES)) {
      int bits = target.bits(Bank.VECTOR);
      target
          .allocatable(Bank.VECTOR)
          .forEach(each -> put(each, get(each).extract(0, bits / 2).resize(bits, false)));
    } else if (effect == PointerEffect.OTHER && row.hasSideEffect() && !row.outputs().isEmpty()) {
      throw Stop.undecided();
    } else if (!row.outputs().isEmpty()) {
      Outcome outcome = row.meaning().of(step.inputs());
      if (outcome.trap().isPresent()) {
        throw Stop.fault("traps in a division");
      }
      write(
          instruction,
          outcome.results().stream()
              .map(each -> each.defined().is(1) ? each.value() : junk(each.value().bits()))
              .toList());
    }
    return effect == PointerEffect.RETURN ? returnLine(instruction) : line + 1;
  }

  private int returnLine(AssemblyListing.Line instruction) {
    Term address =
        instruction
            .returnAddress(target)
            .map(step.inputs()::get)
            .orElseGet(() -> pop(target.pointerBits()));
    long to = address.value().longValue() - space.code();
    if (to < 0 || to > text.code().size()) {
      throw Stop.fault("returns to a wrong address");
    }
    return (int) to;
  }

  private int transfer(AssemblyListing.Line instruction, boolean isCall) {
    if (instruction.inputs().get(0) instanceof Operand.Test) {
      boolean jumps =
          instruction
              .jumps(each -> word(each, target.bits(Bank.GENERAL)), test -> word(test, 1))
              .is(1);
      step = new Step(line, step.read(), List.of(), List.of(), List.of(), Optional.of(jumps));
      if (!jumps) {
        return line + 1;
      }
    }
    Operand.Destination to = instruction.destination().orElseThrow();
    if (to instanceof Operand.Label label) {
      if (isCall) {
        link(line + 1);
      }
      return label.block();
    }
    if (!isCall || !((Operand.External) to).symbol().contains("randombytes")) {
      throw Stop.undecided();
    }
    fillRandomly();
    return line + 1;
  }

  private void link(int returnLine) {
    Term address = pointer(space.code() + returnLine);
    target.linkRegister().ifPresentOrElse(register -> put(register, address), () -> push(address));
  }

  private void fillRandomly() {
    List<Register> arguments =
        convention.arguments(List.of(Bank.GENERAL, Bank.GENERAL)).orElseThrow();
    Term start = read(arguments.get(0));
    BigInteger length = read(arguments.get(1)).value();
    if (!get(target.stackPointer()).and(convention.stackAlignment() - 1L).is(0)) {
      throw Stop.fault("calls C with a misaligned stack");
    }
    if (length.compareTo(BigInteger.valueOf(MOST_RANDOM_BYTES)) > 0) {
      throw Stop.undecided();
    }
    byte[] bytes = new byte[length.intValue()];
    randomBytes.nextBytes(bytes);
    guard.access(start.value().longValue(), bytes.length, true, false);
    for (int at = 0; at < bytes.length; at++) {
      put(start.value().longValue() + at, Term.constant(bytes[at], Byte.SIZE));
    }
    for (Register each : target.registers()) {
      if (!convention.calleeSaved().contains(each) && !each.equals(target.stackPointer())) {
        put(each, junk(get(each).bits()));
      }
    }
    put(convention.results(List.of(Bank.GENERAL)).orElseThrow().get(0), start);
  }

  private Term input(Operand operand, Port port, Instruction row) {
    if (port instanceof Port.InFlag in) {
      return read(in.flag());
    }
    if (operand instanceof Operand.Memory place) {
      return port instanceof Port.Address
          ? address(place).extract(0, port.bits())
          : load(address(place), port.bits(), needsAlignment(row));
    }
    return word(operand, port.bits());
  }

  private Term word(Operand operand, int bits) {
    if (operand instanceof Operand.Physical physical) {
      return read(physical.register()).resize(bits, false);
    }
    return operand instanceof Operand.Test test
        ? test.condition().meaning(this::read)
        : Term.constant(((Operand.Immediate) operand).value(), bits);
  }

  private void write(AssemblyListing.Line instruction, List<Term> results) {
    Instruction row = instruction.row();
    for (int index = 0; index < results.size(); index++) {
      if (instruction.outputs().get(index) instanceof Operand.Memory place) {
        store(address(place), results.get(index), needsAlignment(row));
      }
    }
    row.flagsWritten().forEach(flag -> state.put(flag, junk(1)));
    step.written().addAll(row.flagsWritten());
    for (int index = 0; index < results.size(); index++) {
      Term word = results.get(index);
      if (row.outputs().get(index) instanceof Port.InFlag out) {
        state.put(out.flag(), word);
      } else if (instruction.outputs().get(index) instanceof Operand.Physical physical) {
        Register register = physical.register();
        int bits = row.is(Trait.CLEARS_UPPER_BITS) ? get(register).bits() : word.bits();
        put(register, word.resize(bits, false));
        step.written().add(register);
        step.words().add(word);
      }
    }
  }

  private static boolean needsAlignment(Instruction row) {
    return row.is(Trait.NEEDS_ALIGNED_ACCESS) || row.is(Trait.LEGACY_SSE);
  }

  private Term address(Operand.Memory place) {
    long start =
        place
            .symbol()
            .map(each -> space.constants() + labels.indexOf(each) * space.spacing())
            .orElse(0L);
    Term base = place.base().map(this::register).orElseGet(() -> pointer(0));
    Term index = place.index().map(this::register).orElseGet(() -> pointer(0));
    return base.add(index.multiply(pointer(place.scale()))).add(start + place.displacement());
  }

  private Term register(Operand physical) {
    return read(((Operand.Physical) physical).register());
  }

  private Term read(Object place) {
    step.read().add(place);
    return state.get(place);
  }

  private void push(Term word) {
    put(target.stackPointer(), read(target.stackPointer()).add(-word.bits() / 8));
    store(get(target.stackPointer()), word, false);
  }

  private Term pop(int bits) {
    Term word = load(read(target.stackPointer()), bits, false);
    put(target.stackPointer(), get(target.stackPointer()).add(bits / 8));
    return word;
  }

  private Term load(Term address, int bits, boolean aligned) {
    long start = address.value().longValue();
    int bytes = bits / 8;
    if (start >= space.constants() - space.spacing()
        && start < space.constants() + labels.size() * space.spacing()) {
      return constant(start - space.constants(), bytes);
    }
    guard.access(start, bytes, false, aligned && start % bytes != 0);
    LongStream.range(0, bytes).forEach(at -> step.read().add(start + at));
    return Term.constant(Inputs.number(bytes, at -> memory.read(start + at).orElseThrow()), bits);
  }

  /** What lies around a constant depends on the assembler. */
  private Term constant(long offset, int bytes) {
    int start = (int) (offset % space.spacing());
    List<Byte> all =
        offset < 0
            ? List.of()
            : text.data().get(labels.get((int) (offset / space.spacing()))).bytes();
    if (offset < 0 || start + bytes > all.size()) {
      throw Stop.undecided();
    }
    return Term.constant(Inputs.number(bytes, at -> all.get(start + at)), 8 * bytes);
  }

  private void store(Term address, Term word, boolean aligned) {
    long start = address.value().longValue();
    int bytes = word.bits() / 8;
    guard.access(start, bytes, true, aligned && start % bytes != 0);
    put(start, word);
    step.words().add(word);
  }

  private void put(long start, Term word) {
    byte[] bytes = Inputs.bytes(word.value(), word.bits() / 8);
    for (int at = 0; at < bytes.length; at++) {
      memory.write(start + at, OptionalInt.of(Byte.toUnsignedInt(bytes[at])));
      step.written().add(start + at);
    }
  }

  private Term junk(int bits) {
    return Term.constant(new BigInteger(bits, junk), bits);
  }

  private Term pointer(long address) {
    return Term.constant(address, target.pointerBits());
  }
}
