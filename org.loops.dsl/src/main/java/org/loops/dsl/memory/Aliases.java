package org.loops.dsl.memory;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.Bounds;

/**
 * Puts stack arrays inside one another, so that each assignment between arrays finds its bytes in
 * place already: a union-find with offsets. For arrays of {@code u64}, {@code b = a[2:4]} puts
 * {@code b} 16 bytes into {@code a}. {@link Ownership} then checks that their lives allow that.
 */
final class Aliases {
  /** So many bytes into a variable. There is no offset if it is known only at run time. */
  private record Location(Variable base, OptionalLong offset) {
    Location plus(OptionalLong more) {
      return offset.isPresent() && more.isPresent()
          ? new Location(base, OptionalLong.of(offset.getAsLong() + more.getAsLong()))
          : new Location(base, OptionalLong.empty());
    }
  }

  private final Map<Variable, Location> inside = new HashMap<>();
  private final Set<Variable> parameters;
  private final Map<Variable, Region> regions = new HashMap<>();
  private final Map<Variable, Region> globals;

  Aliases(Function function, Map<String, PointerSummary> summaries, Map<Variable, Region> globals) {
    this.parameters = new HashSet<>(function.parameters());
    this.globals = globals;
    for (Statement statement : Statement.flatten(function.body())) {
      Map<Integer, Integer> aliased = PointerSummary.aliasedInputs(statement, summaries);
      for (int index = 0; index < statement.targets().size(); index++) {
        if (aliased.containsKey(index)
            && statement.targets().get(index) instanceof Place.Named target) {
          assign(
              target, (Place.Named) statement.inputs().get(aliased.get(index)), statement.site());
        }
      }
    }
  }

  /** The region that an array or a global word lies in. A pointer that is never set has none. */
  Optional<Region> region(Variable variable) {
    Variable base = locate(variable).base();
    Map<Variable, Region> known = base.storage() == Storage.GLOBAL ? globals : regions;
    return isUnset(base) ? Optional.empty() : Optional.of(known.computeIfAbsent(base, Region::new));
  }

  /** Where in its region a stack array or a global starts. */
  int offset(Variable variable) {
    return (int) locate(variable).offset().getAsLong();
  }

  private boolean isUnset(Variable base) {
    return base.storage().isPointer() && !parameters.contains(base);
  }

  private Location locate(Variable variable) {
    Location direct = inside.get(variable);
    if (direct == null) {
      return new Location(variable, OptionalLong.of(0));
    }
    Location outermost = locate(direct.base()).plus(direct.offset());
    inside.put(variable, outermost);
    return outermost;
  }

  private Location locate(Place.Named place, Site site) {
    Location whole = locate(place.variable());
    if (!(place instanceof Place.Slice slice)) {
      return whole;
    }
    return whole.plus(
        slice.index() instanceof Expr.Constant index
            ? OptionalLong.of(Bounds.offset(slice, index.value(), site))
            : OptionalLong.empty());
  }

  private void assign(Place.Named target, Place.Named source, Site site) {
    Location from = locate(source, site);
    Location to = locate(target, site);
    if (isUnset(from.base()) || from.base() == to.base()) {
      return;
    }
    if (target instanceof Place.Var && target.variable().storage().isPointer()) {
      if (isUnset(to.base())) {
        inside.put(to.base(), from);
      }
    } else if (!isUnset(to.base()) && !nest(to, from) && !nest(from, to)) {
      String message =
          "`%s` and `%s` cannot be the same bytes: %s"
              .formatted(target.variable(), source.variable(), obstacle(to, from));
      throw site.refusal(Code.ARRAY_NEEDS_COPY, message)
          .cure("an assignment between arrays moves nothing; `#copy` moves the bytes");
    }
  }

  private boolean nest(Location inner, Location outer) {
    if (inner.base().storage() != Storage.STACK
        || parameters.contains(outer.base())
        || inner.offset().isEmpty()
        || outer.offset().isEmpty()) {
      return false;
    }
    long start = outer.offset().getAsLong() - inner.offset().getAsLong();
    boolean fits = start >= 0 && start + Region.sizeOf(inner.base()) <= Region.sizeOf(outer.base());
    if (fits) {
      inside.put(inner.base(), new Location(outer.base(), OptionalLong.of(start)));
    }
    return fits;
  }

  private String obstacle(Location one, Location other) {
    if (one.offset().isEmpty() || other.offset().isEmpty()) {
      return "where one of them starts is known only at run time";
    }
    boolean bothOnStack =
        one.base().storage() == Storage.STACK && other.base().storage() == Storage.STACK;
    return (bothOnStack
            ? "neither %s nor %s would lie wholly inside the other"
            : "one is in %s, and the other in %s")
        .formatted(new Region(one.base()), new Region(other.base()));
  }
}
