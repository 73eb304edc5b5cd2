package org.loops.dsl.ir.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Values;
import org.loops.dsl.ir.Variable;

/**
 * Makes branches keep a misspeculation flag (msf) exact. Each one tests a bool, and updates the msf
 * with that bool on both sides. Without an msf, a run-time branch stays as it is.
 *
 * @param site where the added statements stand
 */
public record Hardening(Optional<Variable> msf, Site site) {
  /** The msf that a branch or a loop updates first of all, where its condition holds. */
  public static Optional<Variable> msfOf(Statement compound) {
    List<Statement> side = compound.blocks().get(compound instanceof Statement.While ? 1 : 0);
    return !side.isEmpty()
            && side.get(0).is(Operator.Kind.UPDATE_MSF)
            && side.get(0).targets().get(0) instanceof Place.Var updated
        ? Optional.of(updated.variable())
        : Optional.empty();
  }

  /**
   * Says that a choice is made at compile time. To jasmin-ct any other {@code if} stales an msf.
   */
  public static Statement inline(Statement.If choice) {
    Site site = choice.site().withAnnotations(Annotations.of(KnownAnnotation.INLINE));
    return new Statement.If(choice.condition(), choice.then(), choice.otherwise(), site);
  }

  public List<Statement> branch(Statement.If branch) {
    if (Values.isStatic(branch.condition())) {
      return List.of(inline(branch));
    }
    if (msf.isEmpty()) {
      return List.of(branch);
    }
    List<Statement> out = new ArrayList<>();
    Expr taken = named(branch.condition(), out);
    out.add(
        new Statement.If(
            taken,
            updating(taken, branch.then()),
            updating(Values.is(taken, false), branch.otherwise()),
            branch.site()));
    return List.copyOf(out);
  }

  public List<Statement> loop(Statement.While loop) {
    if (msf.isEmpty() || Values.isStatic(loop.condition())) {
      return List.of(loop);
    }
    List<Statement> before = new ArrayList<>(loop.before());
    Expr taken = named(loop.condition(), before);
    return List.of(
        loop.with(List.copyOf(before), taken, updating(taken, loop.body())),
        update(Values.is(taken, false)));
  }

  public Statement protect(Place.Var word) {
    Operator protect =
        new Operator.Primitive(Operator.Kind.PROTECT, ((Type.Word) word.type()).bits());
    return new Statement.Operation(List.of(word), protect, List.of(word, place()), site);
  }

  private Expr named(Expr condition, List<Statement> before) {
    Expr bare = condition instanceof Expr.Unary not ? not.operand() : condition;
    if (bare instanceof Place.Var) {
      return condition;
    }
    Place.Var taken = Variable.of("taken", Type.BOOL, Storage.REG, site.span()).at(site.span());
    before.add(new Statement.Assign(taken, condition, site));
    return taken;
  }

  private List<Statement> updating(Expr holds, List<Statement> side) {
    return Stream.concat(Stream.of(update(holds)), side.stream()).toList();
  }

  private Statement update(Expr holds) {
    Operator update =
        new Operator.Primitive(Operator.Kind.UPDATE_MSF, ((Type.Word) place().type()).bits());
    return new Statement.Operation(List.of(place()), update, List.of(holds, place()), site);
  }

  private Place.Var place() {
    return msf.orElseThrow().at(site.span());
  }
}
