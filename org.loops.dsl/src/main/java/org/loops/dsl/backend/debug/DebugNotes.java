package org.loops.dsl.backend.debug;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.arch.Register;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.machine.Holdings;
import org.loops.dsl.machine.LaidOutProgram;

/**
 * Collects, step by step, what it takes to locate the variables. The driver calls it in this order.
 */
public final class DebugNotes implements Holdings.Listener {
  private final Map<String, SourceFunction> sources = new HashMap<>();

  /** The variables of which a write has no code. */
  private final Set<Declared> unfaithful = new HashSet<>();

  /** The lives of which one has none. */
  private final Set<Variable> incomplete = new HashSet<>();

  private Program expanded;
  private final Map<String, CurrentLives> lives = new HashMap<>();
  private final Map<String, Slots> slots = new HashMap<>();
  private final IdentityHashMap<Site, SourceFunction> owners = new IdentityHashMap<>();
  private final IdentityHashMap<Site, Holdings> holdings = new IdentityHashMap<>();

  private final Map<SourceFunction, Holdings> entries = new HashMap<>();

  final String file;
  final String directory;

  /** Takes the name of the entry file, and the folder that relative names start from. */
  public DebugNotes(Program typed, String file, String directory) {
    this.file = file;
    this.directory = directory;
    for (Function function : typed.functions()) {
      sources.put(function.name(), new SourceFunction(function, sources));
    }
  }

  /** Takes a program before and after the removal of dead code. */
  public void pruned(Program before, Program after) {
    dropped(before, after).forEach(each -> unfaithful.add(Declared.of(each)));
  }

  private static Set<Variable> dropped(Program before, Program after) {
    return Multisets.difference(writes(before), writes(after)).elementSet();
  }

  private static Multiset<Variable> writes(Program program) {
    Multiset<Variable> writes = HashMultiset.create();
    for (Function function : program.functions()) {
      for (Statement statement : Statement.flatten(function.body())) {
        writes.addAll(
            statement instanceof Statement.Reset ? Set.of() : statement.effects().writes());
      }
    }
    return writes;
  }

  /** Gives each statement of the expanded program a site of its own. */
  public Program withOwnSites(Program program) {
    expanded =
        program.mapFunctions(
            function -> function.mapStatements(each -> each.withSite(twin(each.site()))));
    return expanded;
  }

  /** Takes the program in words, and what is left of that without the unused addresses. */
  public void laidOut(LaidOutProgram laidOut, Program pruned) {
    incomplete.addAll(dropped(laidOut.program(), pruned));
    Map<String, Function> functions = expanded.functionsByName();
    for (Function function : laidOut.program().functions()) {
      String name = function.name();
      SourceFunction source = sources.get(name);
      Predicate<Variable> isFaithful =
          life -> source.writesPlainly(life) && !unfaithful.contains(Declared.of(life));
      slots.put(name, Slots.of(laidOut, name));
      lives.put(
          name,
          new CurrentLives(
              functions.get(name),
              isFaithful,
              slots.get(name),
              new SharedBytes(functions.get(name), functions)));
      owners.put(function.site(), source);
    }
  }

  @Override
  public List<Variable> wanted(String function, Site statement, Holdings.Stage stage) {
    return Lists.transform(
        lives.get(function).at(statement, stage).current(), slots.get(function)::owner);
  }

  /** A return gets its own line. */
  @Override
  public Site allocated(Site site, Holdings before) {
    boolean returns = before.stage() == Holdings.Stage.RETURN && owners.containsKey(site);
    Site own = returns ? Site.at(owners.get(site).end(), site.annotations()) : twin(site);
    holdings.put(own, before);
    if (before.stage() == Holdings.Stage.ENTRY) {
      entries.putIfAbsent(owners.get(before.statement()), before);
    }
    return own;
  }

  private static Site twin(Site site) {
    return site.withAnnotations(site.annotations());
  }

  SourceFunction source(String function) {
    return sources.get(function);
  }

  Optional<Holdings> atEntry(String function) {
    return Optional.ofNullable(entries.get(source(function)));
  }

  Optional<Holdings> before(Site instruction) {
    return Optional.ofNullable(holdings.get(instruction));
  }

  /**
   * Where the variables are.
   *
   * @param lost the registers that have been written since
   * @param hasStored whether memory has been written since
   * @param hasFrame whether the stack pointer is still where the function's body has it
   */
  Map<Declared, DebugLocation> locate(
      String function, Holdings held, Set<Register> lost, boolean hasStored, boolean hasFrame) {
    CurrentLives.Moment moment = lives.get(function).at(held.statement(), held.stage());
    boolean isDisturbed = hasStored || held.stage() == Holdings.Stage.AFTER_STORE;
    Slots homes = slots.get(function);
    Map<Declared, DebugLocation> found = new HashMap<>();
    for (Variable life : moment.current()) {
      Variable owner = homes.owner(life);
      if (incomplete.contains(owner) || (isDisturbed && moment.disturbed().contains(life))) {
        continue;
      }
      held.registers().get(owner).stream()
          .filter(register -> !lost.contains(register))
          .findFirst()
          .<DebugLocation>map(DebugLocation.InRegister::new)
          .or(() -> homes.offset(life).filter(any -> hasFrame).map(DebugLocation.InFrame::new))
          .map(place -> life.storage().isPointer() ? new DebugLocation.Behind(place) : place)
          .ifPresent(place -> found.putIfAbsent(Declared.of(life), place));
    }
    return found;
  }
}
