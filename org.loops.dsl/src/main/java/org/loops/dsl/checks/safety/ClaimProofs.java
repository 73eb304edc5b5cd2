package org.loops.dsl.checks.safety;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.checks.safety.domain.AbstractArray;
import org.loops.dsl.checks.safety.domain.AbstractState;
import org.loops.dsl.checks.safety.domain.Facts;
import org.loops.dsl.checks.safety.domain.Formula;
import org.loops.dsl.checks.safety.domain.Initialised;
import org.loops.dsl.checks.safety.domain.Initialised.Extent;
import org.loops.dsl.checks.safety.domain.LinearForm;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.safety.Claim;

/** Proves the claims of an {@code assert}, and those of an {@code ensures}. */
record ClaimProofs(Exploration exploration, StatementEffects statements) {
  /** Gives the paths that go on: those on which it holds, unless there are none. */
  List<AbstractState> run(Statement.Assert assertion, List<AbstractState> paths) {
    List<AbstractState> current = paths;
    for (Claim claim : assertion.claims()) {
      if (claim instanceof Claim.Holds holds) {
        Sides sides = statements.test(holds.condition(), current);
        witness(holds, sides).ifPresent(why -> alarm(assertion, why));
        current = exploration.limitPaths(sides.yes().isEmpty() ? sides.no() : sides.yes());
      } else if (claim instanceof Claim.RawMemory bytes) {
        current.forEach(path -> touch(bytes, path));
      } else {
        for (AbstractState path : current) {
          overrun(claim, path)
              .or(() -> failure(claim, path))
              .ifPresent(why -> alarm(assertion, why));
        }
      }
    }
    return current;
  }

  private void alarm(Statement.Assert assertion, String why) {
    String message = "the assertion `%s` may fail%s".formatted(assertion.label(), why);
    exploration.alarm(Code.MAY_FAIL_ASSERTION, assertion.site().span(), () -> message);
  }

  /** Raw memory is the caller's, who must give values to the bytes that are read. */
  private void touch(Claim.RawMemory bytes, AbstractState path) {
    LinearForm last = exploration.on(path).form(bytes.length()).plus(-1);
    for (Facts facts : exploration.guards.assume(path.facts(), Formula.isNonNegative(last), true)) {
      AddressChecks addresses = exploration.on(path.fork(facts)).addresses();
      addresses.touch(bytes.address(), LinearForm.ZERO, 1, bytes.span());
      addresses.touch(bytes.address(), last, 1, bytes.span());
    }
  }

  /** A contract speaks only of the bytes that lie in the array, but an assertion of all. */
  private Optional<String> overrun(Claim claim, AbstractState path) {
    if (!(claim instanceof Claim.HasValues bytes)) {
      return Optional.empty();
    }
    Extent wanted = extent(bytes, path);
    Facts facts = path.facts();
    int size = known(bytes, path).size();
    return facts.proves(wanted.from().minus(wanted.to()))
            || (facts.proves(wanted.from()) && facts.proves(wanted.to().negated().plus(size)))
        ? Optional.empty()
        : Optional.of(": some of these bytes may lie outside the array");
  }

  /** The end of a message on why the claim may not hold, unless it is proved. */
  Optional<String> failure(Claim claim, AbstractState path) {
    if (claim instanceof Claim.Holds holds) {
      return witness(holds, statements.test(holds.condition(), List.of(path)));
    }
    if (claim instanceof Claim.HasValue scalar) {
      Variable variable = scalar.variable().variable();
      return variable.isArray()
              || path.get(variable).or(() -> exploration.global(variable)).isPresent()
          ? Optional.empty()
          : Optional.of(": `%s` may have no value".formatted(variable));
    }
    if (claim instanceof Claim.HasValues bytes) {
      Initialised known = known(bytes, path);
      Extent wanted = extent(bytes, path);
      String owner = "`" + bytes.array().span().text() + "`";
      return known.covers(wanted, path.facts())
          ? Optional.empty()
          : Optional.of(": " + PlaceAccess.gap(known, wanted, owner, path.facts()));
    }
    return Optional.of(": the check does not follow what is in raw memory");
  }

  private static Optional<String> witness(Claim.Holds holds, Sides sides) {
    return sides.no().stream()
        .findFirst()
        .map(path -> VariableRanges.witness(holds.condition(), path));
  }

  private Initialised known(Claim.HasValues bytes, AbstractState path) {
    return ((AbstractArray) exploration.on(path).value(bytes.array())).initialised();
  }

  Extent extent(Claim.HasValues bytes, AbstractState path) {
    LinearForm offset = exploration.on(path).form(bytes.offset());
    return new Extent(offset, offset.plus(exploration.on(path).form(bytes.length())));
  }
}
