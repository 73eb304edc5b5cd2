package org.loops.dsl.frontend;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Fix;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.annotations.WrittenAnnotations;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names.NamedType;
import org.loops.dsl.frontend.context.Signature;
import org.loops.dsl.frontend.context.Symbol;
import org.loops.dsl.frontend.expressions.Globals;
import org.loops.dsl.frontend.expressions.LiteralReader;
import org.loops.dsl.frontend.expressions.Typed;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Function;
import org.loops.dsl.ir.KnownAnnotation.Position;
import org.loops.dsl.ir.Program;
import org.loops.dsl.ir.Type;
import org.loops.dsl.ir.Variable;
import org.loops.dsl.syntax.Limits;
import org.loops.dsl.syntax.ast.AnnotatedItem;
import org.loops.dsl.syntax.ast.AnnotationList;
import org.loops.dsl.syntax.ast.Exec;
import org.loops.dsl.syntax.ast.FunctionDefinition;
import org.loops.dsl.syntax.ast.GlobalDefinition;
import org.loops.dsl.syntax.ast.Item;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.Namespace;
import org.loops.dsl.syntax.ast.Param;
import org.loops.dsl.syntax.ast.Require;
import org.loops.dsl.syntax.ast.TypeAlias;

/** Walks the items of files and namespaces, and gathers the program. */
final class TopLevel {
  private final Readers readers;
  private final Context context;
  private final Loader loader;
  private final ParamOverrides overrides;
  private final List<Function> functions = new ArrayList<>();
  private final List<Program.Exec> execs = new ArrayList<>();
  private final Map<String, Function> bySymbol = new HashMap<>();
  private final Map<String, Function> exported = new HashMap<>();

  TopLevel(Readers readers, Loader loader, ParamOverrides overrides) {
    this.readers = readers;
    this.context = readers.context;
    this.loader = loader;
    this.overrides = overrides;
  }

  Program program() {
    return new Program(
        context.target, readers.globals.all(), List.copyOf(functions), List.copyOf(execs));
  }

  void items(List<Item> items) {
    for (Item annotated : items) {
      List<AnnotationList> annotations = new ArrayList<>();
      Item item = annotated;
      while (item instanceof AnnotatedItem outer) {
        annotations.add(outer.getAnnotations());
        item = outer.getItem();
      }
      item(item, annotations, context.span(annotated));
    }
  }

  private void item(Item item, List<AnnotationList> annotations, Span text) {
    boolean takesAnnotations = item instanceof FunctionDefinition || item instanceof TypeAlias;
    context.transcriber.startDefinition(takesAnnotations ? text : context.span(item));
    if (!takesAnnotations) {
      readers.annotations.read(annotations).check(Set.of(Position.OTHER_ITEM), context);
    }
    if (item instanceof Require clause) {
      loader.require(clause, this::items);
    } else if (item instanceof Namespace namespace) {
      context.run(() -> readers.names.inNamespace(namespace, () -> items(namespace.getItems())));
    } else {
      context.withinItem(item, () -> definition(item, annotations));
    }
  }

  private void definition(Item item, List<AnnotationList> annotations) {
    if (item instanceof FunctionDefinition definition) {
      new FunctionReader(readers, definition)
          .read(annotations)
          .ifPresent(function -> add(function, definition));
    } else if (item instanceof Param param) {
      param(param);
      context.transcriber.addAlias();
    } else if (item instanceof GlobalDefinition global) {
      global(global);
    } else if (item instanceof TypeAlias alias) {
      alias(alias, readers.annotations.read(annotations));
    } else {
      exec((Exec) item);
    }
  }

  private void alias(TypeAlias alias, WrittenAnnotations written) {
    Annotations own = written.check(WrittenAnnotations.ANY_VARIABLE, context);
    Optional<NamedType> type =
        context
            .attempt(() -> readers.types.named(alias.getType()))
            .map(named -> new NamedType(named.type(), named.annotations().and(own)));
    String detail =
        "type " + alias.getName().getText() + type.map(named -> " = " + named.type()).orElse("");
    readers.names.declareType(alias.getName(), detail, type);
    context.transcriber.addAlias();
  }

  private void add(Function function, FunctionDefinition definition) {
    functions.add(function);
    context.transcriber.addFunction(
        function.name(), context.span(definition), context.span(definition.getBody()));
    Function namesake = bySymbol.putIfAbsent(function.symbol(), function);
    Function rival =
        function.isExported() ? exported.putIfAbsent(function.symbol(), function) : null;
    if (namesake != null) {
      Function other = rival != null ? rival : namesake;
      String message =
          rival != null
              ? "`%s` and `%s` would both be exported as `%s`"
              : "`%s` and `%s` are both `%s` outside their namespaces";
      Code code = rival != null ? Code.DUPLICATE_NAME : Code.FUNCTION_NAMESAKE;
      context.report(
          function
              .site()
              .diagnostic(code, message.formatted(other.name(), function.name(), function.symbol()))
              .label(other.site().span(), "the other function"));
    }
  }

  private void param(Param param) {
    Optional<Expr> value = readers.names.attempt(param.getValue(), () -> paramValue(param));
    String name = param.getName().getText();
    String detail =
        value
            .map(known -> "param " + known.type() + " " + name + " = " + Globals.spelled(known))
            .orElse("param " + name);
    readers.names.declareValue(Symbol.Kind.PARAM, param.getName(), detail, value);
  }

  private Expr paramValue(Param param) {
    Type type = readers.types.named(param.getType()).type();
    if (type instanceof Type.Array) {
      throw context
          .refusal(Code.TYPE_MISMATCH, param.getType(), "a param cannot be an array")
          .cure("without `param` it is a global, which can");
    }
    Span written = context.span(param.getValue());
    Expr own = readers.constants.constant(type, param.getValue(), "the value of a param");
    Expr known = overrides.valueOf(readers.names.qualified(param.getName()), own, written);
    if (known instanceof Expr.Constant number && number.value().bitLength() > Limits.PARAM_BITS) {
      throw Limits.exceeded(written, "this param", Limits.PARAM_BITS, "bits");
    }
    return known;
  }

  private void global(GlobalDefinition global) {
    Name name = global.getName();
    Optional<Variable> variable =
        readers.names.attempt(global.getValue(), () -> defineGlobal(global));
    String detail = variable.map(known -> known.type() + " ").orElse("") + name.getText();
    readers.names.declareValue(
        Symbol.Kind.GLOBAL, name, detail, variable.map(known -> known.at(context.span(name))));
    variable.ifPresent(
        known -> context.transcriber.addGlobal(readers.names.qualified(name), known));
  }

  private Variable defineGlobal(GlobalDefinition global) {
    Type type = readers.types.named(global.getType()).type();
    if (type instanceof Type.Int || type instanceof Type.Bool) {
      String message = "a global is a word or an array, and `%s` is neither".formatted(type);
      throw context
          .refusal(Code.TYPE_MISMATCH, global.getType(), message)
          .cure("write `param %s`".formatted(type))
          .fix(Fix.insertBefore("Make it a param", context.span(global), "param "));
    }
    Expr value = readers.expressions.asGlobal(type, global.getValue());
    Name name = global.getName();
    return readers.globals.define(
        readers.names.qualified(name),
        context.span(name),
        type,
        new Typed(value, context.span(global.getValue())));
  }

  private void exec(Exec exec) {
    Signature function = readers.names.function(exec.getFunction());
    if (!function.parameters().isEmpty()) {
      String message = "`exec` runs a function that has no parameters, but `%s` has some";
      throw context.refusal(
          Code.WRONG_COUNT, exec.getFunction(), message.formatted(function.name()));
    }
    List<Program.Allocation> memory =
        exec.getRegions().stream()
            .map(each -> new Program.Allocation(number(each.getAddress()), number(each.getSize())))
            .toList();
    if (function.sound()) {
      execs.add(new Program.Exec(function.name(), memory, context.span(exec)));
      context.transcriber.addExec(function.name());
    }
  }

  private BigInteger number(EObject literal) {
    return LiteralReader.number(context.span(literal));
  }
}
