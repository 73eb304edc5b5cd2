package org.loops.dsl.frontend.context;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.UnknownNames.Sought;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.Limits;
import org.loops.dsl.syntax.ast.Access;
import org.loops.dsl.syntax.ast.AnnotationList;
import org.loops.dsl.syntax.ast.Body;
import org.loops.dsl.syntax.ast.Call;
import org.loops.dsl.syntax.ast.CellsDomain;
import org.loops.dsl.syntax.ast.Declarator;
import org.loops.dsl.syntax.ast.IntrinsicCall;
import org.loops.dsl.syntax.ast.LoopVariable;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.Namespace;
import org.loops.dsl.syntax.ast.QuantifiedLoop;
import org.loops.dsl.syntax.ast.Step;
import org.loops.dsl.syntax.ast.TypeSyntax;

/**
 * The names in scope. Values, types and functions each have names of their own. A name is looked up
 * in the blocks from the inside out, then in the open namespaces likewise. A namespace that is
 * opened again starts empty: what it held before needs its prefix.
 */
public final class Names {
  /** A type, with the annotations that its alias hands on to variables. */
  public record NamedType(Type type, Annotations annotations) {}

  /** The meaning is missing if the declaration had an error. */
  private record Binding<T>(Optional<T> meaning, Symbol symbol, int serial) {}

  /** An open namespace, which holds what was declared from {@code firstSerial} on. */
  private record Opening(String prefix, int firstSerial) {}

  private record Block(Span span, Map<String, Binding<Expr>> variables) {}

  private final Context context;
  private final Map<String, Binding<Expr>> values = new LinkedHashMap<>();
  private final Map<String, Binding<NamedType>> types = new LinkedHashMap<>();
  private final Map<String, Binding<Signature>> functions = new LinkedHashMap<>();
  private final Map<String, Symbol> namespaces = new HashMap<>();
  private final Deque<Opening> openings = new ArrayDeque<>(List.of(new Opening("", 0)));
  private final Deque<Block> blocks = new ArrayDeque<>();
  public final UnknownNames unknown;
  private int serial;

  public Names(Context context) {
    this.context = context;
    this.unknown = new UnknownNames(context, this::namesake);
  }

  /** The open namespaces, as in {@code A::B::}. */
  public String prefix() {
    return openings.element().prefix();
  }

  public String qualified(Name name) {
    if (prefix().length() + name.getText().length() > Limits.NAME_LENGTH) {
      String subject = "this name, with its namespaces,";
      throw Limits.exceeded(context.span(name), subject, Limits.NAME_LENGTH, "characters");
    }
    return prefix() + name.getText();
  }

  public void inNamespace(Namespace namespace, Runnable work) {
    Name name = namespace.getName();
    Symbol symbol =
        topLevel(Symbol.Kind.NAMESPACE, name, "namespace " + name.getText(), Optional.empty());
    Symbol first = namespaces.putIfAbsent(symbol.qualifiedName(), symbol);
    if (first != null) {
      context.index.use(symbol.declaration(), first);
    }
    openings.push(new Opening(symbol.qualifiedName() + "::", serial));
    work.run();
    openings.pop();
  }

  public <T> T inBlock(Span span, Supplier<T> work) {
    blocks.push(new Block(span, new LinkedHashMap<>()));
    try {
      return work.get();
    } finally {
      blocks.pop();
    }
  }

  public void inBlock(Span span, Runnable work) {
    inBlock(span, Context.asSupplier(work));
  }

  /** Declares a variable, which hides any other of its name from the end of {@code extent}. */
  public void declareLocal(
      Symbol.Kind kind, Name name, EObject extent, Optional<Variable> variable) {
    Span whole = context.span(extent);
    Optional<Span> scope = Optional.of(whole.between(whole.end(), blocks.element().span().end()));
    String text = name.getText();
    String detail = variable.map(Symbol::detailOf).orElse(text);
    context.index.declare(
        bind(new Symbol(kind, text, text, context.span(name), whole, scope, detail, variable)));
  }

  /** Gives a variable a name in the current block that stands for it in a contract. */
  public Symbol alias(String name, Span at, Variable variable) {
    Optional<Variable> meant = Optional.of(variable);
    return bind(new Symbol(Symbol.Kind.VARIABLE, name, name, at, at, Optional.of(at), name, meant));
  }

  private Symbol bind(Symbol local) {
    Optional<Expr> place = local.variable().map(known -> known.at(local.declaration()));
    blocks.element().variables().put(local.name(), new Binding<>(place, local, serial));
    return local;
  }

  /** Like jasminc, lets a param or a global hide an earlier one. */
  public void declareValue(Symbol.Kind kind, Name name, String detail, Optional<Expr> value) {
    Optional<Variable> global =
        value.filter(Place.Var.class::isInstance).map(place -> ((Place.Var) place).variable());
    values.put(
        qualified(name), new Binding<>(value, topLevel(kind, name, detail, global), serial++));
  }

  public void declareType(Name name, String detail, Optional<NamedType> type) {
    declareOnce(types, "type", topLevel(Symbol.Kind.TYPE, name, detail, Optional.empty()), type);
  }

  public void declareFunction(Name name, String detail, Optional<Signature> signature) {
    Optional<Symbol> outer = find(functions, name).map(Binding::symbol);
    if (outer.isPresent() && !outer.get().qualifiedName().equals(qualified(name))) {
      String message =
          "`%s` hides the function `%s`".formatted(qualified(name), outer.get().qualifiedName());
      context.report(
          context
              .error(Code.FUNCTION_NAMESAKE, name, message)
              .label(outer.get().declaration(), "the other function")
              .cure("rename one of them, as jasminc requires"));
    }
    Symbol symbol = topLevel(Symbol.Kind.FUNCTION, name, detail, Optional.empty());
    declareOnce(functions, "function", symbol, signature);
  }

  private <T> void declareOnce(
      Map<String, Binding<T>> table, String noun, Symbol symbol, Optional<T> meaning) {
    Binding<T> first =
        table.putIfAbsent(symbol.qualifiedName(), new Binding<>(meaning, symbol, serial++));
    if (first != null) {
      String message = "the %s `%s` is defined twice".formatted(noun, symbol.qualifiedName());
      throw new Refusal(Code.DUPLICATE_NAME, symbol.declaration(), message)
          .label(first.symbol().declaration(), "first defined here");
    }
  }

  private Symbol topLevel(Symbol.Kind kind, Name name, String detail, Optional<Variable> variable) {
    Span extent = context.span(name.eContainer());
    Span at = context.span(name);
    Symbol symbol =
        new Symbol(
            kind, name.getText(), qualified(name), at, extent, Optional.empty(), detail, variable);
    context.index.declare(symbol);
    context.transcriber.mention(symbol.declaration(), symbol);
    return symbol;
  }

  /** A whole variable at this place, or the value of a param. */
  public Expr value(Name name) {
    Optional<Binding<Expr>> local = local(name);
    Expr value = local.isPresent() ? use(name, local.get()) : lookUp(values, name, Sought.VARIABLE);
    return value instanceof Place.Var place ? place.variable().at(context.span(name)) : value;
  }

  /** Of a value that has been looked up, without noting another use. */
  public Type typeOf(Name name) {
    return local(name)
        .or(() -> find(values, name))
        .flatMap(Binding::meaning)
        .map(Expr::type)
        .orElse(Type.INT);
  }

  public boolean isValue(Name name) {
    return local(name).isPresent() || find(values, name).isPresent();
  }

  public boolean isFunction(Name name) {
    return find(functions, name).isPresent();
  }

  private Optional<Binding<Expr>> local(Name name) {
    for (Block block : blocks) {
      Binding<Expr> binding = block.variables().get(name.getText());
      if (binding != null) {
        return Optional.of(binding);
      }
    }
    return Optional.empty();
  }

  public NamedType type(Name name) {
    return lookUp(types, name, Sought.TYPE);
  }

  public Signature function(Name name) {
    return lookUp(functions, name, Sought.FUNCTION);
  }

  private <T> Optional<Binding<T>> find(Map<String, Binding<T>> table, Name name) {
    for (Opening opening : openings) {
      Binding<T> binding = table.get(opening.prefix() + name.getText());
      if (binding != null && binding.serial() >= opening.firstSerial()) {
        return Optional.of(binding);
      }
    }
    return Optional.empty();
  }

  private <T> T lookUp(Map<String, Binding<T>> table, Name name, Sought sought) {
    Optional<Binding<T>> found = find(table, name);
    if (found.isPresent()) {
      return use(name, found.get());
    }
    Stream<String> locals =
        sought == Sought.VARIABLE
            ? blocks.stream().flatMap(block -> block.variables().keySet().stream())
            : Stream.empty();
    throw unknown.refuse(
        name, sought, Stream.concat(locals, table.values().stream().map(this::shortestName)));
  }

  /** The value, type or function of that name, for a message on a use as one of the others. */
  Optional<Symbol> namesake(Name name) {
    return Stream.of(local(name), find(values, name), find(functions, name), find(types, name))
        .<Binding<?>>flatMap(Optional::stream)
        .map(Binding::symbol)
        .findFirst();
  }

  private String shortestName(Binding<?> binding) {
    String name = binding.symbol().qualifiedName();
    for (Opening opening : openings) {
      if (name.startsWith(opening.prefix()) && binding.serial() >= opening.firstSerial()) {
        return name.substring(opening.prefix().length());
      }
    }
    return name;
  }

  private <T> T use(Name name, Binding<T> binding) {
    Span span = context.span(name);
    context.transcriber.mention(span, binding.symbol());
    if (name.getText().equals(binding.symbol().name())) {
      context.index.use(span, binding.symbol());
    } else {
      indexParts(span, binding.symbol());
    }
    return binding.meaning().orElseThrow(AlreadyReported::new);
  }

  /** Gives the last part of {@code A::B::f} to the symbol, and the others to its namespaces. */
  private void indexParts(Span span, Symbol symbol) {
    String written = span.text();
    Symbol part = symbol;
    int end = written.length();
    while (part != null && written.substring(0, end).endsWith(part.name())) {
      int start = end - part.name().length();
      context.index.use(span.between(span.start() + start, span.start() + end), part);
      int separator = Math.max(0, written.lastIndexOf("::", start));
      end = written.substring(0, separator).stripTrailing().length();
      int around = part.qualifiedName().length() - part.name().length() - "::".length();
      part = around > 0 ? namespaces.get(part.qualifiedName().substring(0, around)) : null;
    }
  }

  /**
   * Looks up the names of a statement that was abandoned half way, so that each is indexed or
   * reported. Its blocks are walked anyway.
   */
  public void resolveAllIn(EObject node) {
    for (EObject child : node.eContents()) {
      if (child instanceof Name name) {
        if (node instanceof Call call && call.getCallee() == name) {
          context.run(() -> resolveCallee(name));
        } else if (!isReversal(name)
            && !(node instanceof IntrinsicCall call && call.getName() == name)
            && !(node instanceof Declarator declarator && declarator.getName() == name)
            && !(node instanceof LoopVariable header && header.getStorage() != null)) {
          context.run(() -> value(name));
        }
      } else if (!(child instanceof Body
          || child instanceof Step
          || child instanceof AnnotationList
          || child instanceof TypeSyntax
          || child instanceof QuantifiedLoop)) {
        resolveAllIn(child);
      }
    }
  }

  /** Whether this is the first word of {@code reversed [p : n]}, and not the name of an array. */
  public boolean isReversal(Name name) {
    return name.getText().equals("reversed")
        && name.eContainer() instanceof Access access
        && access.eContainer() instanceof CellsDomain
        && !access.isUnscaled()
        && access.getSubscript().getLength() != null
        && !(typeOf(name) instanceof Type.Array);
  }

  private void resolveCallee(Name callee) {
    if (isFunction(callee) || !Builtins.contains(callee)) {
      function(callee);
    }
  }

  /** Types one part of a statement. If that fails, it still looks up the names in the node. */
  public <T> Optional<T> attempt(EObject node, Supplier<T> work) {
    Optional<T> result = context.attempt(work);
    if (result.isEmpty()) {
      resolveAllIn(node);
    }
    return result;
  }
}
