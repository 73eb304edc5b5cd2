package org.loops.dsl.tests.frontend;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each syntax error is one message, in words. */
class SyntaxErrorsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '»',
      textBlock =
          """
          x = ;                      » expected an expression, but found `;`
          x += 1                     » expected `;` after `1`
          x = (x + 1;                » expected `)` or an operator, but found `;`
          x x;                       » expected `,`, `=` or an operator, but found `x`
          reg = 1;                   » expected a type, but found `=`
          reg u64 to;                » expected a name or `[`, but found `to`
          u64 y;                     » expected a statement or `}`, but found `u64`
          if x > 0 x = 1;            » expected `{` or an operator, but found `x`
          if x > 0 {} else x = 1;    » expected `if` or `{`, but found `x`
          for x = 0 until 4 {}       » expected `to`, `downto` or an operator, but found `until`
          for (x = 0; x < 4; x++) {} » expected a name, but found `(`
          x = [x + 8;                » expected `]` or an operator, but found `;`
          while x > 0 {}             » expected `{` or `(`, but found `x`
          x = [:int x];              » expected a word type, but found `int`
          x = 1 @ 2;                 » the character `@` can only stand in a comment or a string
          x =\u00a01;                » the character U+00A0 can only stand in a comment or a string
          x = 1; /* a /* b */        » this comment is never closed
          assert("a, true);          » this string is never closed
          if x > 0 {                 » expected `}`, but found the end of the file
          }                          » expected a function, a global, a `param`, a `type` or a `require`, but found `return`
          """)
  void inAFunction(String statement, String message) {
    assertThat(Analysed.of(Analysed.inFunction(statement)).messages()).containsExactly(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '»',
      textBlock =
          """
          fn f(u64 x) {}             » expected a storage class (`reg`, `stack`, `inline`) or `)`, but found `u64`
          fn f() reg u64 {}          » expected `->` or `{`, but found `reg`
          export f() {}              » expected `fn`, but found `f`
          param int N;               » expected `=`, but found `;`
          require file.jinc          » expected a string, but found `file`
          namespace A { fn f() {}    » expected `}`, but found the end of the file
          fn f(                      » expected a storage class (`reg`, `stack`, `inline`) or `)`, but found the end of the file
          """)
  void atTheTopLevel(String item, String message) {
    assertThat(Analysed.of(item).messages()).containsExactly(message);
  }

  @Test
  void onlyTheBrokenFunctionAndItsCallersAreLeftOut() {
    Analysed run = Analysed.of("fn broken() { x y } fn caller() { broken(); } fn other() {}");
    assertThat(run.diagnostics()).hasSize(1);
    assertThat(run.analysis().program().functionsByName().keySet()).containsExactly("other");
  }
}
