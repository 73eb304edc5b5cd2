package org.loops.dsl.memory;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Diagnostic;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Reporter;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.flow.Dataflow;
import org.loops.dsl.flow.FlowAnalysis;
import org.loops.dsl.flow.FlowEvent;
import org.loops.dsl.flow.Liveness;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.Operator;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Site;
import org.loops.dsl.ir.Statement;
import org.loops.dsl.ir.Storage;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.ir.analysis.AlignedAccesses;
import org.loops.dsl.ir.analysis.Bounds;
import org.loops.dsl.ir.analysis.Sum;

/**
 * Proves that arrays behave as values although they share bytes. It follows, through a function,
 * which bytes each live array variable stands for and which of those were since written through
 * another name. Such a variable may still be passed on, sliced and restored, but not read.
 *
 * <pre>
 * p = a[0:2];  p[0] = 1;    clobbers the first cell of a, so that reading a is an error
 * a[0:2] = p;               restores it
 * </pre>
 */
final class Ownership implements FlowAnalysis<Ownership.State> {
  /** A pointer has no view while it is unset, or set differently on two paths. */
  record State(Map<Variable, View> views, Map<Variable, Sum<SymbolicValue>> numbers) {}

  private final Function function;
  private final Liveness liveness;
  private final Aliases aliases;
  private final Map<String, PointerSummary> summaries;
  private final Reporter reporter;
  private final ValueNumbering numbering;
  private final Alignments alignments;
  private final Map<Region, Set<Variable>> aliasesOf = new HashMap<>();
  private final Map<Variable, Span> ambiguousSince = new HashMap<>();
  private int callDepth = 1;

  Ownership(
      Function function,
      Liveness liveness,
      Aliases aliases,
      Map<String, PointerSummary> summaries,
      Reporter reporter) {
    this.function = function;
    this.liveness = liveness;
    this.aliases = aliases;
    this.summaries = summaries;
    this.reporter = reporter;
    this.numbering = new ValueNumbering(function);
    this.alignments = new Alignments(function, reporter);
  }

  PointerSummary check() {
    State entry = new State(new HashMap<>(), new HashMap<>());
    Map<Integer, Region> parameters = new TreeMap<>();
    for (int index = 0; index < function.parameters().size(); index++) {
      Variable parameter = function.parameters().get(index);
      numbering.renew(parameter, -1, entry.numbers());
      if (parameter.isArray()) {
        Region region = aliases.region(parameter).orElseThrow();
        alignments.declare(region);
        parameters.put(index, region);
        set(parameter, View.intact(region, ByteRange.at(0, region.size())), entry);
      }
    }
    State end = Dataflow.forward(this, function.body(), entry);
    Map<Integer, Integer> returned = new HashMap<>();
    for (int index = 0; index < function.results().size(); index++) {
      Place.Var result = function.results().get(index).value();
      if (result.variable().isArray()) {
        returned.put(index, function.parameters().indexOf(returnedRegion(result, end).owner()));
      }
    }
    return new PointerSummary(parameters, returned, callDepth);
  }

  private Region returnedRegion(Place.Var result, State end) {
    Site site = Site.at(result.span());
    View view = whole(result, site, end);
    requireIntact(view, result, site);
    Region region = view.region();
    if (!region.isParameter() || !view.range().isSameAs(ByteRange.at(0, region.size()))) {
      String message =
          "a function can only return the whole of a pointer that it was given, but `%s` points"
              + " into %s";
      throw site.refusal(Code.ESCAPING_POINTER, message.formatted(result.variable(), region))
          .label(region.owner().declaration(), "declared here");
    }
    return region;
  }

  @Override
  public State copy(State state) {
    return new State(new HashMap<>(state.views()), new HashMap<>(state.numbers()));
  }

  @Override
  public void transfer(FlowEvent event, State state) {
    if (event instanceof FlowEvent.Read test) {
      read(test.value(), test.statement(), state);
    }
  }

  /** The clobbers from an earlier visit of a loop hold only if it saw the same outer counters. */
  @Override
  public void resume(State entry, State settled, Statement loop) {
    int time = numbering.time(loop);
    entry
        .numbers()
        .putAll(Maps.filterValues(settled.numbers(), value -> SymbolicValue.madeAt(value) == time));
    if (entry.numbers().equals(settled.numbers())
        && entry.views().entrySet().stream()
            .allMatch(each -> each.getValue().isAt(settled.views().get(each.getKey())))) {
      join(entry, settled, loop);
    }
  }

  @Override
  public void join(State state, State other, Statement at) {
    boolean backEdge = at instanceof Statement.While;
    Set<Variable> live = backEdge ? liveness.before(at) : liveness.after(at);
    int time = numbering.time(at);
    state.numbers().keySet().retainAll(live);
    state.views().keySet().retainAll(live);
    for (Variable variable : live) {
      if (!Objects.equals(state.numbers().get(variable), other.numbers().get(variable))) {
        numbering.renew(variable, time, state.numbers());
      }
      View mine = state.views().get(variable);
      View theirs = other.views().get(variable);
      if (mine != null && mine.isAt(theirs)) {
        // In the next iteration, the symbols made in this one stand for other values.
        List<View.Clobber> clobbers =
            theirs.clobbers().stream()
                .map(each -> backEdge ? each.in(each.range().asKnownBefore(time)) : each)
                .toList();
        ByteRange range =
            mine.range().equals(theirs.range())
                ? mine.range()
                : mine.range().withinAllOf(mine.region().size());
        int offsets = mine.offsets() | theirs.offsets();
        View joined = new View(mine.region(), range, mine.clobbers(), offsets);
        state.views().put(variable, joined.clobberedBy(clobbers));
      } else if (mine != null || theirs != null) {
        state.views().remove(variable);
        ambiguousSince.put(variable, at.site().span());
      }
    }
  }

  @Override
  public void transfer(Statement statement, State state) {
    List<Expr> inputs = statement.inputs();
    AlignedAccesses.spelledOut(statement).inputs().forEach(each -> presume(each, statement, state));
    Map<Integer, View> given = new HashMap<>();
    for (int index = 0; index < inputs.size(); index++) {
      read(inputs.get(index), statement, state);
      if (inputs.get(index).type() instanceof Type.Array) {
        given.put(index, view((Place.Named) inputs.get(index), statement, state));
      }
    }
    if (statement instanceof Statement.Call call) {
      call(call, given, state);
    } else if (statement.is(Operator.Kind.RANDOMBYTES)) {
      View filled = given.get(0).restoredIn(given.get(0).range());
      given.put(0, filled);
      overwrite(filled, filled.range(), (Place.Named) inputs.get(0), statement.site(), state);
    }
    Map<Integer, Integer> aliasedInputs = PointerSummary.aliasedInputs(statement, summaries);
    for (int index = 0; index < statement.targets().size(); index++) {
      Place target = statement.targets().get(index);
      target.operands().forEach(part -> read(part, statement, state));
      if (target instanceof Place.Element cell) {
        // The store also clobbers the arrays that are on their way to later targets.
        UnaryOperator<View> clobbering = store(cell, statement, state);
        given.replaceAll((place, view) -> clobbering.apply(view));
      } else if (target instanceof Place.Named array && aliasedInputs.containsKey(index)) {
        assignArray(array, given.get(aliasedInputs.get(index)), statement, state);
      } else if (target instanceof Place.Var whole && whole.variable().isArray()) {
        set(whole.variable(), home(whole.variable()), state);
      } else if (target instanceof Place.Var whole) {
        numbering.write(whole.variable(), statement, state.numbers());
      }
    }
    for (Variable dead : liveness.deaths(statement)) {
      state.views().remove(dead);
      state.numbers().remove(dead);
    }
  }

  private void call(Statement.Call call, Map<Integer, View> given, State state) {
    PointerSummary callee = summaries.get(call.callee());
    callDepth = Math.max(callDepth, callee.callDepth() + 1);
    for (int index : callee.parameters().keySet()) {
      Region parameter = callee.parameters().get(index);
      Place.Named argument = (Place.Named) call.inputs().get(index);
      View view = given.get(index);
      requireIntact(view, argument, call.site());
      view.region().prefer(parameter.alignment());
      alignments.require(view, parameter.required(), argument, call.site());
      view.region().presume(parameter.presumed());
      alignments.presume(view, parameter.presumed(), argument, call.site());
      if (parameter.isWritable()) {
        requireAlone(index, given, call);
        overwrite(view, view.range(), argument, call.site(), state);
      }
    }
  }

  private void requireAlone(int writable, Map<Integer, View> given, Statement.Call call) {
    View view = given.get(writable);
    Place.Named argument = (Place.Named) call.inputs().get(writable);
    for (int index : given.keySet()) {
      View other = given.get(index);
      if (index != writable
          && other.region() == view.region()
          && other.range().mayOverlap(view.range())) {
        String message = "`%s` may write to this argument, so it must not overlap another one";
        Span rival = ((Place) call.inputs().get(index)).span();
        reporter.report(
            call.site()
                .diagnostic(
                    Code.OVERLAPPING_ARGUMENTS, argument.span(), message.formatted(call.callee()))
                .label(rival, "this one may be the same bytes of " + view.region())
                .cure("pass a `#copy` of one of them"));
      }
    }
  }

  private void read(Expr expr, Statement statement, State state) {
    for (Expr operand : expr.operands()) {
      read(operand, statement, state);
    }
    if (expr instanceof Place.Element cell) {
      requireIntact(accessed(cell, statement.site(), state), cell, statement.site());
    } else if (expr instanceof Place.Var whole && whole.hasStorage(Storage.GLOBAL)) {
      // Its first mention gives a global its region, and so a place in the data.
      aliases.region(whole.variable()).orElseThrow().prefer(1);
    }
  }

  private void presume(Expr operand, Statement statement, State state) {
    if (operand instanceof Place.Element cell && cell.aligned()) {
      View view = whole(cell, statement.site(), state);
      view.region().presume(cell.bytes());
      if (!part(view, cell, statement, state).start().isMultipleOf(cell.bytes())) {
        alignments.presume(view, cell.bytes(), cell, statement.site());
      }
    } else {
      operand.operands().forEach(each -> presume(each, statement, state));
    }
  }

  private View accessed(Place.Element cell, Site site, State state) {
    View view = whole(cell, site, state);
    if (cell.index() instanceof Expr.Constant index) {
      Bounds.offset(cell, index.value(), site);
    }
    view.region().prefer(cell.bytes());
    if (cell.aligned()) {
      alignments.require(view, cell.bytes(), cell, site);
    }
    return view;
  }

  /** Gives what the write does to any other view. */
  private UnaryOperator<View> store(Place.Element cell, Statement statement, State state) {
    View view = accessed(cell, statement.site(), state);
    boolean exact = cell.index() instanceof Expr.Constant;
    ByteRange written = exact ? part(view, cell, statement, state) : view.range();
    View.Clobber clobber = overwrite(view, written, cell, statement.site(), state);
    state.views().put(cell.variable(), exact ? view.restoredIn(written) : view);
    return other ->
        other.region() == view.region() ? other.clobberedBy(clobber, view.range()) : other;
  }

  /** Clobbers every view of these bytes, the writer's included. */
  private View.Clobber overwrite(
      View through, ByteRange written, Place.Named writer, Site site, State state) {
    Region region = through.region();
    if (!region.isWritable()) {
      String message =
          "this writes through `%s` into %s, which is constant"
              .formatted(writer.variable(), region);
      Diagnostic diagnostic =
          site.diagnostic(Code.WRITE_THROUGH_CONST, writer.span(), message)
              .label(region.owner().declaration(), "declared here");
      String cure = "return `%s` from the function, which makes it `mut`".formatted(region.owner());
      reporter.report(region.isParameter() ? diagnostic.cure(cure) : diagnostic);
    }
    View.Clobber clobber = new View.Clobber(written, writer.variable(), writer.span());
    Set<Variable> candidates = aliasesOf.getOrDefault(region, Set.of());
    for (Variable variable :
        candidates.size() < state.views().size() ? candidates : state.views().keySet()) {
      View view = state.views().get(variable);
      if (view != null && view.region() == region) {
        state.views().put(variable, view.clobberedBy(clobber, through.range()));
      }
    }
    return clobber;
  }

  private void assignArray(Place.Named target, View value, Statement statement, State state) {
    Variable variable = target.variable();
    if (target instanceof Place.Var && variable.storage().isPointer()) {
      set(variable, value, state);
      return;
    }
    View around =
        target instanceof Place.Var ? home(variable) : whole(target, statement.site(), state);
    ByteRange range =
        target instanceof Place.Slice slice
            ? part(around, slice, statement, state)
            : around.range();
    if (around.region() != value.region() || !range.isSameAs(value.range())) {
      String message = "the array that is assigned here is not known to be at this place in `%s`";
      throw statement
          .site()
          .refusal(Code.ARRAY_NEEDS_COPY, target.span(), message.formatted(variable))
          .cure(
              "put a slice back at the index that it was taken from, or move the bytes with"
                  + " `#copy`");
    }
    View restored = around.restoredIn(range).clobberedBy(value.clobbers());
    set(variable, target instanceof Place.Var ? restored.alsoAt(value.offsets()) : restored, state);
  }

  private void set(Variable variable, View view, State state) {
    state.views().put(variable, view);
    aliasesOf.computeIfAbsent(view.region(), key -> new HashSet<>()).add(variable);
  }

  private View view(Place.Named array, Statement statement, State state) {
    View whole = whole(array, statement.site(), state);
    return array instanceof Place.Slice slice
        ? whole.narrowedTo(part(whole, slice, statement, state))
        : whole;
  }

  private ByteRange part(View whole, Place.Part part, Statement statement, State state) {
    if (part.index() instanceof Expr.Constant index) {
      return whole.range().part(Bounds.offset(part, index.value(), statement.site()), part.bytes());
    }
    Sum<SymbolicValue> cells = numbering.value(part.index(), statement, state.numbers());
    return whole.range().part(cells.times(part.scale()), part.bytes());
  }

  /** The view of the whole variable that a place names. */
  private View whole(Place.Named place, Site site, State state) {
    Variable variable = place.variable();
    View view = variable.storage() == Storage.GLOBAL ? home(variable) : state.views().get(variable);
    if (view != null) {
      return view;
    }
    Span since = ambiguousSince.get(variable);
    String problem =
        since == null
            ? "points nowhere yet"
            : "does not point to the same bytes on every path to here";
    Diagnostic diagnostic =
        site.diagnostic(Code.UNSET_POINTER, place.span(), "`" + variable + "` " + problem);
    throw new Refusal(
        since == null
            ? diagnostic.cure("assign it an array or a slice first")
            : diagnostic.label(since, "the paths through this disagree"));
  }

  /** The fixed place of a stack array or a global. */
  private View home(Variable variable) {
    int offset = aliases.offset(variable);
    ByteRange range = ByteRange.at(offset, Region.sizeOf(variable));
    return View.intact(aliases.region(variable).orElseThrow(), range).alsoAt(offset);
  }

  private void requireIntact(View view, Place.Named place, Site site) {
    if (!view.clobbers().isEmpty()) {
      View.Clobber clobber = view.clobbers().get(0);
      String name = place.variable().name();
      String writer = clobber.writer().name();
      String message =
          "`%s` no longer has its value: it shares bytes with %s, and those were written"
              .formatted(
                  name,
                  writer.equals(name) ? "another value of `" + name + "`" : "`" + writer + "`");
      reporter.report(
          site.diagnostic(Code.STALE_ARRAY, place.span(), message)
              .label(clobber.write(), "written here")
              .cure("assign the changed array back first, or keep the old value in a `#copy`"));
    }
  }
}
