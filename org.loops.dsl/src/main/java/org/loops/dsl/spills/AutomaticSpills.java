package org.loops.dsl.spills;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Effects;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;

/** For {@code -auto-spill}: stores a variable after each write, and loads it before each read. */
public final class AutomaticSpills {
  private static final Set<Operator.Kind> MAKE_AN_MSF =
      EnumSet.of(Operator.Kind.INIT_MSF, Operator.Kind.UPDATE_MSF, Operator.Kind.MOV_MSF);

  private final Predicate<Variable> chosen;
  private final Set<Variable> msfs = new HashSet<>();
  private final SpillSlots slots = new SpillSlots();

  private AutomaticSpills(Predicate<Variable> chosen) {
    this.chosen = chosen;
  }

  /** For the variables that are declared {@code #[spill]}. */
  public static Program ofMarked(Program program) {
    return program.mapFunctions(
        function -> add(function, variable -> variable.annotations().has(KnownAnnotation.SPILL)));
  }

  /** For every word and pointer in a register that can be spilled, and does not opt out. */
  public static Program ofAll(Program program) {
    return program.mapFunctions(function -> add(function, variable -> true));
  }

  private static Function add(Function function, Predicate<Variable> chosen) {
    if (function.site().has(KnownAnnotation.NO_SPILL)) {
      return function;
    }
    AutomaticSpills spills = new AutomaticSpills(chosen);
    Statement.flatten(function.body()).stream()
        .filter(statement -> MAKE_AN_MSF.stream().anyMatch(statement::is))
        .forEach(statement -> spills.msfs.addAll(statement.effects().writes()));
    Site site = Site.at(function.site().span());
    List<Statement> body = new ArrayList<>();
    spills.move(function.parameters(), true, site, body);
    body.addAll(spills.block(function.body()));
    spills.move(function.returned(), false, site, body);
    return function.withBody(body);
  }

  private List<Statement> block(List<Statement> block) {
    List<Statement> out = new ArrayList<>();
    for (Statement statement : block) {
      Site site = Site.at(statement.site().span());
      Effects effects = statement.effects();
      Set<Variable> read = effects.reads();
      if (statement instanceof Statement.While loop) {
        List<Statement> before = block(loop.before());
        move(read, false, site, before);
        out.add(loop.with(before, loop.condition(), block(loop.body())));
        continue;
      }

      if (statement.is(Operator.Kind.SPILL) || statement.is(Operator.Kind.UNSPILL)) {
        out.add(withoutOwnVariables((Statement.Operation) statement));
        continue;
      }
      move(Sets.union(read, effects.updates()), false, site, out);
      out.add(statement.withBlocks(this::block));
      move(effects.writes(), true, site, out);
    }
    return out;
  }

  /** A spill by hand has nothing left to do for a variable that is spilled all the time. */
  private Statement withoutOwnVariables(Statement.Operation spill) {
    Predicate<Expr> other = each -> !isSpilled(((Place.Named) each).variable());
    return spill.with(
        spill.targets().stream().filter(other).toList(),
        spill.inputs().stream().filter(other).toList());
  }

  private void move(
      Collection<Variable> variables, boolean toSlot, Site site, List<Statement> out) {
    for (Variable variable : variables) {
      if (isSpilled(variable)) {
        Place.Var register = variable.at(site.span());
        out.add(toSlot ? slots.store(register, site) : slots.load(register, site));
      }
    }
  }

  private boolean isSpilled(Variable variable) {
    Annotations annotations = variable.annotations();
    boolean inRegister =
        variable.storage() == Storage.REG_PTR
            || (variable.storage() == Storage.REG && variable.type() instanceof Type.Word);
    return inRegister
        && !variable.isMmx()
        && !annotations.has(KnownAnnotation.NO_SPILL)
        && !annotations.has(KnownAnnotation.MSF)
        && !msfs.contains(variable)
        && chosen.test(variable);
  }
}
