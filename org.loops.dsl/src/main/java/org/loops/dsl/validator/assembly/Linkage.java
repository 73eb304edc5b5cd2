package org.loops.dsl.validator.assembly;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.Bank;
import org.loops.dsl.arch.Flag;
import org.loops.dsl.arch.Register;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.Operand;
import org.loops.dsl.term.Term;
import org.loops.dsl.validator.assembly.Contract.Slot;
import org.loops.dsl.validator.execution.HeldValue;
import org.loops.dsl.validator.execution.Location;
import org.loops.dsl.validator.execution.Origin;
import org.loops.dsl.validator.execution.Path;
import org.loops.dsl.validator.execution.Point;
import org.loops.dsl.validator.execution.Position;
import org.loops.dsl.validator.execution.Symbols;
import org.loops.dsl.validator.execution.Unproved;
import org.loops.dsl.validator.logic.Prover.Effort;
import org.loops.dsl.validator.tree.Ports;

/** The ways into and out of a function: its entry, its calls and its return. Trusted. */
final class Linkage {
  /** The one function of C that compiled code calls. It takes an address and a length. */
  private static final String RANDOM_BYTES = "__jasmin_syscall_randombytes__";

  private final Machine machine;
  private final Stack stack;
  private final Abi convention;
  private final int vectorBits;
  private final boolean clearsRegisters;
  private final boolean clearsMmx;
  private final Contract own;
  private final Map<Integer, Contract> callees;

  /** What each register and flag holds on entry. */
  private final Map<Location, Term> first = new LinkedHashMap<>();

  private final Term mmxAtEntry;

  /** Takes the contracts of the callees that are proved, by their entries. */
  Linkage(
      Machine machine,
      Stack stack,
      CompiledCode code,
      Blocks blocks,
      Contract own,
      Map<Integer, Contract> callees) {
    this.machine = machine;
    this.stack = stack;
    this.convention = code.convention();
    this.vectorBits = code.promises().features().vectorBits();
    this.clearsRegisters = code.promises().clearing().contains(own.function.name());
    this.clearsMmx =
        clearsRegisters
            && (blocks.lines().anyMatch(Linkage::namesMmx)
                || callees.values().stream().anyMatch(callee -> callee.usesMmx));
    this.own = own;
    this.callees = callees;
    own.partlyKept.addAll(partlySaved());
    this.mmxAtEntry = own.function.isExported() ? Term.FALSE : machine.logic.variable("mmx", 1);
    for (Flag flag : machine.target.flags()) {
      first.put(machine.location(flag), machine.logic.variable(flag.name(), 1));
    }
  }

  /** The flags may be anything, and a bool parameter is what they say. */
  void defineBools(Symbols inputs) {
    for (Slot slot : own.parameters) {
      if (slot.place() instanceof Operand.Test test) {
        inputs.define(
            slot.key(), test.condition().meaning(flag -> first.get(machine.location(flag))));
      }
    }
  }

  void enter(Path path, Symbols inputs) {
    for (Register each : machine.target.registers()) {
      first.put(machine.location(each), machine.logic.variable(each.name(), machine.bits(each)));
    }
    for (Slot slot : own.parameters) {
      if (slot.place() instanceof Operand.Physical place) {
        Term word = inputs.word(slot.key(), slot.bits());
        first.put(machine.location(place.register()), machine.withJunk(place.register(), word));
      }
    }
    first.remove(machine.location(machine.target.stackPointer()));
    first.forEach(path::set);
    path.set(machine.memory, inputs.array(Symbols.MEMORY));
    path.set(machine.mmxInUse, mmxAtEntry);
    stack.enter(path);
  }

  /** Takes the address that a return goes to. {@link Stack} guards one that the call has pushed. */
  void requireCaller(Path path, Optional<Term> address, Origin origin) {
    Optional<Term> wanted = machine.target.linkRegister().map(machine::location).map(first::get);
    if (wanted.isPresent()) {
      path.check(
          address.orElseThrow().equalTo(wanted.get()), origin, "may not return to its caller");
    }
  }

  Map<Object, HeldValue> leave(Path path, AssemblyListing.Line line) {
    Origin origin = Machine.origin(line);
    stack.leave(path, origin);
    if (own.function.isExported()) {
      keepConvention(path, line, origin);
    }
    first.forEach(
        (location, term) -> {
          if (!path.read(location, term.bits()).equals(term)) {
            own.clobbered.add(location.key());
          }
        });
    for (Register each : partlySaved()) {
      if (own.clobbered.contains(each)
          && !machine.logic.prover().proves(path.guard(), isSaved(path, each), Effort.GUESS)) {
        own.partlyKept.remove(each);
      }
    }
    return values(path, own.results);
  }

  private void keepConvention(Path path, AssemblyListing.Line line, Origin origin) {
    for (Register each : convention.calleeSaved()) {
      path.check(isSaved(path, each), origin, "may not restore " + name(each));
    }
    resultsAreExtended(path)
        .forEach(claim -> path.check(claim, origin, "may leave bits above a result"));
    requireMmxReleased(path, origin);
    for (Register each : scratchToClear()) {
      // The caller knows the address that it is returned to.
      if (!line.inputs().contains(new Operand.Physical(each))) {
        path.check(usable(path, each).equalTo(0), origin, "may not clear " + name(each));
      }
    }
    for (Flag each : flagsAtReturn()) {
      path.check(path.read(machine.location(each), 1).not(), origin, "may not clear the flags");
    }
  }

  private List<Register> scratchToClear() {
    List<Register> scratch = new ArrayList<>();
    if (clearsRegisters) {
      scratch.addAll(machine.target.allocatable(Bank.GENERAL));
      scratch.addAll(machine.target.allocatable(Bank.VECTOR));
      scratch.addAll(clearsMmx ? machine.target.allocatable(Bank.MMX) : List.of());
      scratch.removeAll(convention.calleeSaved());
      scratch.removeAll(Operand.registers(Lists.transform(own.results, Slot::place)));
    }
    return scratch;
  }

  List<Flag> flagsAtReturn() {
    return clearsRegisters ? machine.target.flags() : List.of();
  }

  /** As much of a register as code for these processors can write. */
  private Term usable(Path path, Register register) {
    return machine.read(path, register).extract(0, Math.min(machine.bits(register), vectorBits));
  }

  private Term isSaved(Path path, Register register) {
    Term before = first.get(machine.location(register)).extract(0, convention.savedBits(register));
    return machine.read(path, register).extract(0, before.bits()).equalTo(before);
  }

  /** Those of which C keeps only the low bits. */
  private List<Register> partlySaved() {
    return convention.calleeSaved().stream()
        .filter(each -> convention.savedBits(each) < machine.bits(each))
        .toList();
  }

  /** What the return will ask for, and a loop on the way may have to keep. */
  List<Term> conjectures(Path path, boolean makesCalls) {
    List<Term> claims = resultsAreExtended(path);
    if (makesCalls) {
      partlySaved().forEach(each -> claims.add(isSaved(path, each)));
    }
    return claims;
  }

  /** What lies above a narrow result could be part of a secret, so an export promises zeros. */
  private List<Term> resultsAreExtended(Path path) {
    List<Term> claims = new ArrayList<>();
    for (Slot result : own.function.isExported() ? own.results : List.<Slot>of()) {
      Term whole = usable(path, ((Operand.Physical) result.place()).register());
      if (whole.bits() > result.bits()) {
        claims.add(whole.extract(result.bits(), whole.bits() - result.bits()).equalTo(0));
      }
    }
    return claims;
  }

  private String name(Register register) {
    return "`" + register.nameFor(convention.savedBits(register)) + "`";
  }

  static boolean namesMmx(AssemblyListing.Line line) {
    return Iterables.any(
        Iterables.concat(line.inputs(), line.outputs()),
        each -> Operand.bankOf(each).orElse(null) == Bank.MMX);
  }

  /** Notes that an instruction names an MMX register. */
  void useMmx(Path path) {
    own.usesMmx = true;
    path.set(machine.mmxInUse, Term.TRUE);
  }

  private void requireMmxReleased(Path path, Origin origin) {
    Term inUse = path.read(machine.mmxInUse, 1);
    if (inUse.equals(mmxAtEntry)) {
      own.needsMmxReleased = true;
    } else {
      path.check(inUse.not(), origin, "may leave the MMX registers in use for C");
    }
  }

  Point call(AssemblyListing.Line line, Position position, Point after) {
    Origin origin = Machine.origin(line);
    Contract callee = callee(line).orElse(null);
    if (callee == null && !line.inputs().equals(List.of(new Operand.External(RANDOM_BYTES)))) {
      throw new Unproved(origin, "calls something that the source does not");
    }
    return new Point.Call(
        position,
        origin,
        callee == null ? Ports.RANDOMBYTES : callee.function.name(),
        path -> {
          stack.call(
              path,
              callee == null ? convention.stackAlignment() : callee.alignment,
              callee == null ? convention.shadowBytes() : 0,
              origin);
          if (callee == null || callee.needsMmxReleased) {
            requireMmxReleased(path, origin);
          }
          machine.target.linkRegister().map(machine::location).ifPresent(path::clear);
          return values(path, arguments(line));
        },
        (path, results) -> {
          if (callee == null) {
            returnFromC(path, results);
          } else {
            returnFrom(callee, path, results);
          }
          path.set(machine.memory, results.array(Symbols.MEMORY));
          return after;
        },
        false);
  }

  private void returnFrom(Contract callee, Path path, Symbols results) {
    lose(path, callee.clobbered, callee.partlyKept);
    callee.results.forEach(
        slot -> results.define(slot.key(), machine.read(path, slot.place(), slot.bits())));
    if (callee.usesMmx) {
      useMmx(path);
    }
  }

  private void returnFromC(Path path, Symbols results) {
    lose(path, clobberedByC(), partlySaved());
    Register result = convention.results(List.of(Bank.GENERAL)).orElseThrow().get(0);
    results.define(Ports.output(0), machine.read(path, result));
  }

  private void lose(Path path, Set<Object> clobbered, Collection<Register> partlyKept) {
    for (Object key : clobbered) {
      if (key instanceof Register each && partlyKept.contains(each)) {
        Term kept = machine.read(path, each).extract(0, convention.savedBits(each));
        path.set(machine.location(each), machine.withJunk(each, kept));
      } else {
        path.clear(machine.side.location(key));
      }
    }
  }

  private Set<Object> clobberedByC() {
    Set<Object> keys = new HashSet<>(machine.target.registers());
    keys.removeAll(convention.calleeSaved());
    keys.addAll(partlySaved());
    keys.remove(machine.target.stackPointer());
    keys.addAll(machine.target.flags());
    return keys;
  }

  private Optional<Contract> callee(AssemblyListing.Line call) {
    return call.inputs().get(0) instanceof Operand.Label label
        ? Optional.ofNullable(callees.get(label.block()))
        : Optional.empty();
  }

  List<Slot> arguments(AssemblyListing.Line call) {
    if (callee(call).isPresent()) {
      return callee(call).get().parameters;
    }
    List<Slot> slots = new ArrayList<>();
    for (Operand place :
        Contract.places(convention.arguments(List.of(Bank.GENERAL, Bank.GENERAL)))) {
      slots.add(new Slot(Ports.argument(slots.size()), place, machine.target.pointerBits()));
    }
    return slots;
  }

  /** The registers and flags of which a call leaves nothing. */
  Set<Object> clobbered(AssemblyListing.Line call) {
    return callee(call)
        .map(callee -> Sets.difference(callee.clobbered, callee.partlyKept))
        .orElseGet(() -> Sets.difference(clobberedByC(), convention.calleeSaved()));
  }

  /** What is of use after the return. */
  List<Operand> usedByCaller() {
    List<Operand> used = new ArrayList<>(Lists.transform(own.results, Slot::place));
    if (own.function.isExported()) {
      convention.calleeSaved().forEach(each -> used.add(new Operand.Physical(each)));
    }
    scratchToClear().forEach(each -> used.add(new Operand.Physical(each)));
    return used;
  }

  private Map<Object, HeldValue> values(Path path, List<Slot> slots) {
    Map<Object, HeldValue> values = new LinkedHashMap<>();
    slots.forEach(
        slot ->
            values.put(slot.key(), HeldValue.of(machine.read(path, slot.place(), slot.bits()))));
    values.put(Symbols.MEMORY, HeldValue.of(machine.memory(path)));
    return values;
  }
}
