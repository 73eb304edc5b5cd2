package org.loops.dsl.validator.report;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.assembly.CompiledCode;

/** One safe run of an export function's source, against which texts are run. */
record SafeRun(
    Function function,
    Inputs inputs,
    List<List<OptionalInt>> results,
    Ram memory,
    CompiledCode code) {
  private static final int PAGE_BITS = 12;

  /** How a run of a text ended. */
  sealed interface Ending {}

  record Agrees() implements Ending {}

  record Undecided() implements Ending {}

  record Overruns() implements Ending {}

  /**
   * A certain difference.
   *
   * @param what completes "the compiled code …"
   * @param place that holds a wrong value in the end, unless the last step itself is wrong
   */
  record Differs(String what, Optional<Object> place, Emulator.Step last) implements Ending {}

  /**
   * Runs the function of a text for at most so many instructions.
   *
   * @param isAligned whether the inputs are known to suit each instruction that needs alignment,
   *     which the reference does not check
   */
  Ending run(
      AssemblyListing text, long limit, boolean isAligned, Consumer<Emulator.Step> listener) {
    Integer entry = text.exports().get(code.symbolOf(function));
    if (entry == null || memory.touched().anyMatch(space()::isReserved)) {
      return new Undecided();
    }
    Run run = new Run(text, isAligned);
    try {
      return run.call(entry, limit, listener);
    } catch (Emulator.Stop stop) {
      return stop.isFault()
          ? new Differs(stop.getMessage(), Optional.empty(), run.machine.last())
          : new Undecided();
    }
  }

  AddressSpace space() {
    return AddressSpace.of(code.target());
  }

  static String hex(BigInteger number) {
    return number.bitLength() < 4 ? number.toString() : "0x" + number.toString(16);
  }

  private static String address(long address) {
    return "0x" + Long.toHexString(address);
  }

  private static List<Term> words(Variable variable, Type type, BigInteger value) {
    Term all = Term.constant(value, 8 * Inputs.bytes(type));
    int bits = variable.isRegisterArray() ? ((Type.Array) type).element().bits() : all.bits();
    return IntStream.range(0, all.bits() / bits).mapToObj(at -> all.lane(bits, at)).toList();
  }

  private static List<Bank> banks(List<Term> words) {
    return Lists.transform(words, word -> word.bits() > Long.SIZE ? Bank.VECTOR : Bank.GENERAL);
  }

  private static boolean isInMemory(Variable variable) {
    return variable.isArray() && !variable.isRegisterArray();
  }

  private final class Run implements Emulator.Guard {
    private final Ram own = new Ram(inputs.memory());
    private final Set<Long> pages = new HashSet<>();

    /** What the memory outside the stack must hold in the end. Nothing else may be written. */
    private final Map<Long, OptionalInt> wanted = new LinkedHashMap<>();

    private final Emulator machine;
    private final boolean isAligned;

    Run(AssemblyListing text, boolean isAligned) {
      this.machine = new Emulator(text, code, own, this, inputs.seed());
      this.isAligned = isAligned;
    }

    Ending call(int entry, long limit, Consumer<Emulator.Step> listener) {
      passArguments();
      wanted.putAll(memory.written());
      LongStream.concat(memory.touched(), own.touched())
          .forEach(address -> pages.add(address >> PAGE_BITS));
      Map<Register, Term> saved = new LinkedHashMap<>();
      for (Register each : code.target().registers()) {
        if (code.convention().calleeSaved().contains(each)) {
          saved.put(each, machine.get(each).extract(0, code.convention().savedBits(each)));
        }
      }
      saved.put(code.target().stackPointer(), machine.get(code.target().stackPointer()));
      if (!machine.call(entry, limit, listener)) {
        return new Overruns();
      }
      return wrongResult().or(this::wrongByte).or(() -> lostRegister(saved)).orElseGet(Agrees::new);
    }

    private void passArguments() {
      List<Term> words = new ArrayList<>();
      for (int index = 0; index < function.parameters().size(); index++) {
        Variable parameter = function.parameters().get(index);
        BigInteger value = inputs.arguments().get(index);
        if (!isInMemory(parameter)) {
          words.addAll(words(parameter, parameter.type(), value));
          continue;
        }
        long start = space().array(index);
        int returned = function.returned().indexOf(parameter);
        byte[] bytes = Inputs.bytes(value, Inputs.bytes(parameter.type()));
        for (int at = 0; at < bytes.length; at++) {
          OptionalInt first = OptionalInt.of(Byte.toUnsignedInt(bytes[at]));
          own.write(start + at, first);
          wanted.put(start + at, returned < 0 ? first : results.get(returned).get(at));
        }
        words.add(Term.constant(start, code.target().pointerBits()));
      }
      Iterator<Register> places =
          code.convention().arguments(banks(words)).orElseThrow().iterator();
      words.forEach(word -> machine.put(places.next(), word));
    }

    @Override
    public void access(long address, int bytes, boolean writes, boolean isMisaligned) {
      if (isMisaligned) {
        throw isAligned
            ? Emulator.Stop.fault("traps, since " + address(address) + " is misaligned")
            : Emulator.Stop.undecided();
      }
      for (int index = 0; index < bytes; index++) {
        long at = address + index;
        long depth = space().stackTop() + code.convention().shadowBytes() - at;
        boolean mayTouch = writes ? wanted.containsKey(at) : pages.contains(at >> PAGE_BITS);
        if (!mayTouch && (depth <= 0 || depth > space().stackBytes())) {
          throw Emulator.Stop.fault(
              "%s %s, and the source does not".formatted(writes ? "writes" : "reads", name(at)));
        }
      }
    }

    private Optional<Ending> wrongResult() {
      List<Term> words = new ArrayList<>();
      List<Function.Result> owners = new ArrayList<>();
      for (int index = 0; index < results.size(); index++) {
        Function.Result result = function.results().get(index);
        List<OptionalInt> bytes = results.get(index);
        if (!isInMemory(result.value().variable())) {
          BigInteger value =
              Inputs.number(
                  bytes.size(), at -> bytes.get(at).orElseThrow(Emulator.Stop::undecided));
          words.addAll(words(result.value().variable(), result.type(), value));
          owners.addAll(Collections.nCopies(words.size() - owners.size(), result));
        }
      }
      List<Register> places = code.convention().results(banks(words)).orElseThrow();
      for (int index = 0; index < words.size(); index++) {
        BigInteger found = machine.get(places.get(index)).value();
        BigInteger right = words.get(index).value();
        if (!found.equals(right)) {
          return differs(
              "returns %s for `%s`, and the source %s"
                  .formatted(hex(found), owners.get(index).value().variable().name(), hex(right)),
              places.get(index));
        }
      }
      return Optional.empty();
    }

    private Optional<Ending> wrongByte() {
      for (Map.Entry<Long, OptionalInt> right : wanted.entrySet()) {
        OptionalInt found = own.read(right.getKey());
        if (right.getValue().isPresent() && !found.equals(right.getValue())) {
          return differs(
              "leaves 0x%02x in %s, and the source 0x%02x"
                  .formatted(found.getAsInt(), name(right.getKey()), right.getValue().getAsInt()),
              right.getKey());
        }
      }
      return Optional.empty();
    }

    private Optional<Ending> lostRegister(Map<Register, Term> saved) {
      for (Map.Entry<Register, Term> each : saved.entrySet()) {
        int bits = each.getValue().bits();
        if (!machine.get(each.getKey()).extract(0, bits).equals(each.getValue())) {
          return differs("does not restore `" + each.getKey().nameFor(bits) + "`", each.getKey());
        }
      }
      return Optional.empty();
    }

    private Optional<Ending> differs(String what, Object place) {
      return Optional.of(new Differs(what, Optional.of(place), machine.last()));
    }

    private String name(long address) {
      for (int index = 0; index < function.parameters().size(); index++) {
        Variable parameter = function.parameters().get(index);
        long offset = address - space().array(index);
        if (isInMemory(parameter)
            && offset > -(1 << PAGE_BITS)
            && offset < Inputs.bytes(parameter.type()) + (1 << PAGE_BITS)) {
          return "byte %d of `%s`".formatted(offset, parameter.name());
        }
      }
      return "the byte at " + address(address);
    }
  }
}
