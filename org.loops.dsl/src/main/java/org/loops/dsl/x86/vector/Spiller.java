package org.loops.dsl.x86.vector;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * Fits straight-line code into so many vector registers, by Belady's rule: of the values that may
 * go to the frame, the one that is needed last goes. An instruction that can read such a value from
 * its slot does so.
 */
final class Spiller {

  private static final int DEAD = Integer.MAX_VALUE;

  private final List<Statement> code;
  private final int capacity;
  private final Predicate<Variable> maySpill;
  private final PrivateLanes lanes;

  /** By variable, the statements that mention it, and whether each reads it. */
  private final Map<Variable, NavigableMap<Integer, Boolean>> mentions = new HashMap<>();

  private final Set<Variable> resident = new LinkedHashSet<>();

  /** The resident variables whose slots hold their values too. */
  private final Set<Variable> clean = new HashSet<>();

  private final List<Statement> out = new ArrayList<>();
  private List<Variable> fullest = List.of();

  Spiller(List<Statement> code, int capacity, Predicate<Variable> maySpill, PrivateLanes lanes) {
    this.code = code;
    this.capacity = capacity;
    this.maySpill = maySpill;
    this.lanes = lanes;
    for (int at = 0; at < code.size(); at++) {
      int index = at;
      written(code.get(at)).ifPresent(target -> mentions(target).put(index, false));
      read(code.get(at)).forEach(source -> mentions(source).put(index, true));
    }
  }

  /**
   * @param fullest the most variables that are in registers at once
   * @param resident those that are there at the end
   */
  record Result(List<Statement> code, List<Variable> fullest, Set<Variable> resident) {}

  /**
   * As if the code ran again at once, so that what it leaves in registers is worth having there.
   */
  Result repeated(Set<Variable> atStart, Set<Variable> liveAfter, Site site) {
    for (Variable variable : liveAfter) {
      NavigableMap<Integer, Boolean> own = mentions(variable);
      own.put(
          code.size()
              + (own.isEmpty() || !own.firstEntry().getValue() ? code.size() : own.firstKey()),
          true);
    }
    run(atStart, site);
    return new Result(out, fullest, resident);
  }

  /** Of the variables that are live after it, just those {@code atEnd} are then in registers. */
  Result between(Set<Variable> atStart, Set<Variable> atEnd, Set<Variable> liveAfter, Site site) {
    liveAfter.forEach(
        each -> mentions(each).put(atEnd.contains(each) ? code.size() : DEAD - 1, true));
    run(atStart, site);
    List.copyOf(Sets.difference(resident, atEnd)).forEach(each -> evict(each, site));
    atEnd.stream().filter(each -> !resident.contains(each)).forEach(each -> reload(each, site));
    return new Result(out, fullest, resident);
  }

  private void run(Set<Variable> atStart, Site site) {
    atStart.stream().filter(each -> nextRead(each, -1) != DEAD).forEach(this::occupy);
    for (int at = 0; at < code.size(); at++) {
      int index = at;
      Statement statement = fromSlot(code.get(at));
      Set<Variable> sources = read(statement);
      for (Variable source : Sets.difference(sources, resident).immutableCopy()) {
        makeRoom(at - 1, sources, site);
        reload(source, statement.site());
      }
      sources.stream().filter(each -> nextRead(each, index) == DEAD).forEach(resident::remove);
      Optional<Variable> target = written(statement);
      if (target.isPresent()) {
        resident.remove(target.get());
        makeRoom(at, Set.of(), site);
        occupy(target.get());
        clean.remove(target.get());
      }
      out.add(statement);
      target.filter(each -> nextRead(each, index) == DEAD).ifPresent(resident::remove);
    }
  }

  /** The statement with an operand in its slot, if one is there and an instruction can take it. */
  private Statement fromSlot(Statement statement) {
    List<Expr> inputs = new ArrayList<>(statement.inputs());
    if (written(statement).isEmpty()
        || inputs.stream().anyMatch(each -> each instanceof Place && !Values.isRegister(each))) {
      return statement;
    }
    if (statement instanceof Statement.Assign copy && isSpilled(copy.value())) {
      return new Statement.Assign(copy.target(), slotOf(copy.value()), copy.site());
    }
    if (statement instanceof Statement.Operation operation
        && operation.operator() instanceof Operator.Intrinsic intrinsic) {
      Instruction row = intrinsic.instruction();
      if (row.is(Instruction.Trait.COMMUTATIVE)
          && !isSpilled(inputs.get(1))
          && isSpilled(inputs.get(0))) {
        Collections.swap(inputs, 0, 1);
      }
      for (int at = 0; at < inputs.size(); at++) {
        if (isSpilled(inputs.get(at))
            && InstructionWriter.takesMemory(row, at)
            && inputs.get(at).type().equals(Type.Word.of(row.inputs().get(at).bits()))) {
          inputs.set(at, slotOf(inputs.get(at)));
          return operation.with(operation.targets(), inputs);
        }
      }
    }
    return statement;
  }

  private boolean isSpilled(Expr operand) {
    return operand instanceof Place.Var whole
        && Hoisting.isVector(whole.variable())
        && !resident.contains(whole.variable());
  }

  private Place slotOf(Expr register) {
    return lanes.slot(((Place.Var) register).variable());
  }

  /** If nothing may go, the code needs more registers than there are, and its result says so. */
  private void makeRoom(int after, Set<Variable> needed, Site site) {
    for (int excess = resident.size() - capacity; excess >= 0; excess--) {
      resident.stream()
          .filter(each -> maySpill.test(each) && !needed.contains(each))
          .max(Comparator.comparingInt(each -> nextRead(each, after)))
          .ifPresent(victim -> evict(victim, site));
    }
  }

  private void evict(Variable variable, Site site) {
    resident.remove(variable);
    if (!clean.contains(variable)) {
      Site beside = out.isEmpty() ? site : Iterables.getLast(out).site().bare();
      out.add(new Statement.Assign(lanes.slot(variable), variable.at(site.span()), beside));
    }
  }

  private void reload(Variable variable, Site site) {
    out.add(new Statement.Assign(variable.at(site.span()), lanes.slot(variable), site.bare()));
    occupy(variable);
    clean.add(variable);
  }

  private void occupy(Variable variable) {
    resident.add(variable);
    fullest = resident.size() > fullest.size() ? List.copyOf(resident) : fullest;
  }

  private int nextRead(Variable variable, int after) {
    Map.Entry<Integer, Boolean> next = mentions(variable).higherEntry(after);
    return next != null && next.getValue() ? next.getKey() : DEAD;
  }

  private NavigableMap<Integer, Boolean> mentions(Variable variable) {
    return mentions.computeIfAbsent(variable, key -> new TreeMap<>());
  }

  static Set<Variable> read(Statement statement) {
    return new LinkedHashSet<>(Sets.filter(statement.effects().reads(), Hoisting::isVector));
  }

  static Optional<Variable> written(Statement statement) {
    return statement.effects().overwrites().stream().filter(Hoisting::isVector).findFirst();
  }
}
