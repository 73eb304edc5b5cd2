package org.loops.dsl.checks.secrets;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.loops.dsl.arch.Instruction;
import org.loops.dsl.arch.Port;
import org.loops.dsl.checks.secrets.hazards.Hazard;
import org.loops.dsl.checks.secrets.hazards.HazardFlow;
import org.loops.dsl.checks.secrets.hazards.Hazards;
import org.loops.dsl.checks.secrets.levels.Level;
import org.loops.dsl.checks.secrets.levels.LevelState;
import org.loops.dsl.checks.secrets.levels.SecurityType;
import org.loops.dsl.checks.secrets.levels.Trail;
import org.loops.dsl.checks.secrets.levels.Trail.Event;
import org.loops.dsl.ir.BitBuild;
import org.loops.dsl.ir.BitMatch;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.ForLoop;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.visitors.TypedVisitor;

/** The rules for a statement that has one path. {@link ControlRules} has those for the others. */
record StatementRules(FunctionScope scope, LevelState state, LevelEvaluator values)
    implements TypedVisitor<Void> {
  @Override
  public Void visitAssign(Statement.Assign assign) {
    revealGuard(assign);
    write(assign, List.of(assigned(assign)));
    return null;
  }

  @Override
  public Void visitCall(Statement.Call call) {
    write(call, call(call));
    return null;
  }

  @Override
  public Void visitBitMatch(BitMatch match) {
    PatternRules.match(match, true, values);
    return null;
  }

  @Override
  public Void visitBitBuild(BitBuild build) {
    PatternRules.build(build, values);
    return null;
  }

  @Override
  public Void visitAssert(Statement.Assert assertion) {
    return null; // It leaves no code.
  }

  @Override
  public Void visitStaticCheck(Statement.StaticCheck check) {
    return null; // It leaves no code.
  }

  @Override
  public Void visitIf(Statement.If branch) {
    throw hasPaths(branch);
  }

  @Override
  public Void visitWhile(Statement.While loop) {
    throw hasPaths(loop);
  }

  @Override
  public Void visitForLoop(ForLoop loop) {
    throw hasPaths(loop);
  }

  @Override
  public Void visitLabelled(Statement.Labelled block) {
    throw hasPaths(block);
  }

  @Override
  public Void visitExit(Statement.Exit exit) {
    throw hasPaths(exit);
  }

  private void revealGuard(Statement statement) {
    scope.timing.guardOf(statement).ifPresent(guard -> values.reveal(guard, Leak.Kind.GUARD));
  }

  private static IllegalStateException hasPaths(Statement statement) {
    return new IllegalStateException(statement.site().span() + ": this must come as events");
  }

  /**
   * A safe program sets each cell again before it reads it, and {@link HazardFlow} finds where a
   * mispredicted path does not. A pointer keeps its address.
   */
  @Override
  public Void visitReset(Statement.Reset reset) {
    Variable variable = reset.target().variable();
    Level content =
        variable.isArray() && !scope.mayHoldOldSecret(variable)
            ? Level.PUBLIC
            : scope.unset(variable).content();
    state.set(variable, state.get(variable).withContent(content));
    return null;
  }

  /** An array moves without code, unless one side is in registers. */
  private SecurityType assigned(Statement.Assign assign) {
    return HazardFlow.isRegisterArray(assign.target()) || HazardFlow.isRegisterArray(assign.value())
        ? copied(assign, values.typeOf(assign.value()))
        : values.typeOf(assign.value());
  }

  /** jasmin-ct tells the two sides apart only for arrays, and only under speculation. */
  private List<SecurityType> swapped(Statement swap) {
    SecurityType first = values.typeOf(swap.inputs().get(0));
    SecurityType second = values.typeOf(swap.inputs().get(1));
    if (scope.policy.speculative() && swap.inputs().get(0).type() instanceof Type.Array) {
      return List.of(second, first);
    }
    Level both = first.content().join(second.content());
    return List.of(second.withContent(both), first.withContent(both));
  }

  private void write(Statement statement, List<SecurityType> results) {
    boolean declassifies = statement.site().has(KnownAnnotation.DECLASSIFY);
    for (int index = 0; index < statement.targets().size(); index++) {
      SecurityType result = marked(results.get(index), statement);
      values.write(
          statement.targets().get(index), declassifies ? declassified(result, statement) : result);
    }
  }

  /** A {@code #[secret] x = x} stands for what an inlined function has declared secret. */
  private static SecurityType marked(SecurityType type, Statement at) {
    if (!at.site().has(KnownAnnotation.SECRET)
        || !(at.targets().get(0) instanceof Place.Named named)) {
      return type;
    }
    Trail declared = Event.DECLARED.at(named);
    return type.withContent(type.content().join(Level.secret(declared)));
  }

  private SecurityType declassified(SecurityType type, Statement at) {
    return type.withContent(scope.declassified(type.content(), at.site().span()));
  }

  @Override
  public Void visitOperation(Statement.Operation operation) {
    List<Expr> inputs = operation.inputs();
    Optional<Leak.Kind> timed = scope.timing.of(operation);
    revealGuard(operation);
    timed.ifPresent(kind -> inputs.forEach(input -> values.reveal(input, kind)));
    if (!(operation.operator() instanceof Operator.Primitive primitive)) {
      write(operation, intrinsic(operation));
      return null;
    }
    switch (primitive.kind()) {
      case SPILL -> spill(inputs);
      case UNSPILL -> unspill(operation.targets());
      case DECLASSIFY -> declassify(operation);
      case SWAP -> write(operation, swapped(operation));
      case COPY -> write(operation, List.of(copy(operation)));
      case RANDOMBYTES -> write(operation, List.of(randomBytes(operation)));
      case INIT_MSF -> {
        state.fence();
        write(operation, List.of(SecurityType.PUBLIC));
      }
      case PROTECT ->
          write(operation, List.of(SecurityType.of(values.levelOf(inputs).sequential())));
      case PROTECT_PTR -> {
        SecurityType pointer = values.typeOf(inputs.get(0));
        Level address = pointer.address().join(values.levelOf(inputs.get(1))).sequential();
        write(operation, List.of(pointer.withAddress(address)));
      }
      // Under speculation the condition is that of a branch, where a secret has had its error.
      case UPDATE_MSF -> {
        boolean isChecked = scope.policy.speculative();
        write(operation, isChecked ? List.of(values.typeOf(inputs.get(1))) : mixed(operation));
      }
      case MOV_MSF, ADD_WITH_CARRY, SUBTRACT_WITH_BORROW, WIDE_MULTIPLY, SET0 ->
          write(operation, mixed(operation));
    }
    return null;
  }

  private List<SecurityType> intrinsic(Statement.Operation operation) {
    Instruction row = ((Operator.Intrinsic) operation.operator()).instruction();
    if (row.outputs().isEmpty() && row.inputs().stream().anyMatch(Port.Address.class::isInstance)) {
      // A prefetch or a flush shows in the cache, as a load does.
      operation.inputs().forEach(address -> values.reveal(address, Leak.Kind.ADDRESS));
    }
    return mixed(operation);
  }

  /** Each result depends on each input. */
  private List<SecurityType> mixed(Statement operation) {
    return Collections.nCopies(
        operation.targets().size(), SecurityType.of(values.levelOf(operation.inputs())));
  }

  private void spill(List<Expr> variables) {
    for (Expr each : variables) {
      state.set(scope.hidden.slotOf(((Place.Named) each).variable()), values.typeOf(each));
    }
  }

  /** The compiler refuses an unspill that changes a value, so only a misspeculation can. */
  private void unspill(List<Place> variables) {
    for (Place each : variables) {
      Variable variable = ((Place.Named) each).variable();
      Variable slot = scope.hidden.slotOf(variable);
      values.write(each, state.get(scope.policy.speculative() ? slot : variable));
    }
  }

  private void declassify(Statement operation) {
    Expr value = operation.inputs().get(0);
    if (value instanceof Place.Var whole) {
      SecurityType type = declassified(state.get(whole.variable()), operation);
      state.set(whole.variable(), type);
      scope.observations.write(whole, type);
    }
  }

  /** What is read through a wrong pointer may be anything. */
  private SecurityType copy(Statement operation) {
    SecurityType source = values.typeOf(operation.inputs().get(0));
    return copied(operation, source.withContent(source.content().join(source.address())));
  }

  /** The bytes move, and a pointer that gets them stays where it is. */
  private SecurityType copied(Statement copy, SecurityType source) {
    Expr from = copy.inputs().get(0);
    values.reveal(from, source.address(), Leak.Kind.ADDRESS);
    Level bytes =
        values.strays(from)
            ? source.content().join(values.overread((Place.Named) from))
            : source.content();
    if (!(copy.targets().get(0) instanceof Place.Named target)) {
      return source;
    }
    Level address = state.get(target.variable()).address();
    values.reveal(target, address, Leak.Kind.ADDRESS);
    if (values.strays(target)) {
      values.storeOutOfBounds(bytes, target.span());
    }
    return new SecurityType(address.sequential(), bytes);
  }

  private SecurityType randomBytes(Statement operation) {
    Expr buffer = operation.inputs().get(0);
    SecurityType before = values.typeOf(buffer);
    values.reveal(buffer, before.address(), Leak.Kind.ADDRESS);
    if (!scope.policy.speculative()) {
      // Without speculation, jasmin-ct does not tell an array from its address.
      scope.inequalities.requirePublic(
          before.content(), Leak.at(buffer, Leak.Kind.RANDOM_BUFFER, operation.site()));
    }
    Level random = Level.secret(Event.RANDOM.at(operation.site().span()));
    if (values.strays(buffer)) {
      values.storeOutOfBounds(random, operation.site().span());
    }
    return before.withContent(random);
  }

  private List<SecurityType> call(Statement.Call call) {
    SecurityContract plain = scope.contracts.plain.get(call.callee());
    Hazards.Boundary entry = scope.hazards.calls().get(call);
    SecurityContract callee = entry == null ? plain : scope.contracts.of(call.callee(), entry);
    List<SecurityType> passed = new ArrayList<>();
    for (Expr input : call.inputs()) {
      Leak argument = Leak.at(input, Leak.Kind.ARGUMENT, call.site());
      SecurityType type = values.typeOf(input);
      callee.limit(passed.size(), type, argument, scope.inequalities);
      Trail step = Event.PASSED.at(argument.span(), call.callee());
      passed.add(type.map(level -> level.then(step)));
    }
    List<Level> bound = callee.bind(passed);
    scope.observations.call(call.site().span(), new Observations.Binding(call.callee(), bound));
    for (Inequalities.Flow flow : callee.violationsBeyond(plain)) {
      Leak argument = Leak.at(hazardousInput(call, entry), Leak.Kind.ARGUMENT, call.site());
      Level level = Level.of(flow.dependence().source(), flow.dependence().trail());
      Leak leak = flow.leak().seenFrom(argument, call.callee(), Trail.empty(), true);
      scope.inequalities.requirePublic(level.substitute(bound::get).speculative(), leak);
    }
    values.corrupt(callee.corruption().substitute(bound::get));
    return callee.results().stream()
        .map(result -> result.map(level -> level.substitute(bound::get)))
        .toList();
  }

  private static Expr hazardousInput(Statement.Call call, Hazards.Boundary entry) {
    return call.inputs().get(Iterables.indexOf(entry.values(), each -> !Hazard.NONE.equals(each)));
  }
}
