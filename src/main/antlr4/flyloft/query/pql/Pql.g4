// One token decides every choice, so parsing is linear and an error knows all that could come next.
// Entities and functions are plain words here: AstBuilder checks them, and can list the valid ones.
grammar Pql;

statement   : query EOF ;
query       : entity=WORD (extract='[' columns? ']')? '{' disjunction? clause* '}' ;

disjunction : conjunction (OR conjunction)* ;
conjunction : term (AND term)* ;
term        : '!' negated=term
            | '(' grouped=disjunction ')'
            | '[' columns ']' IN source
            | name=WORD (subquery | test)
            | name=PATH test
            ;
subquery    : '{' disjunction? '}' ;
test        : operator=('=' | '!=' | '!~') literal
            | operator='~' STRING
            | operator=('<' | '<=' | '>' | '>=') (STRING | INTEGER | REAL)
            | operator='~>' '[' STRING (',' STRING)* ']'
            | operator=IN source
            | operator=(IS_NULL | IS_NOT_NULL)
            ;
source      : query | list ;
literal     : STRING | INTEGER | REAL | TRUE | FALSE | list ;
list        : '[' literal (',' literal)* ']' ;

columns     : column (',' column)* ;
column      : name=WORD arguments? | name=PATH ;
arguments   : '(' ((WORD | PATH | STRING) (',' STRING)*)? ')' ;

clause      : keyword=GROUP_BY columns
            | keyword=ORDER_BY ordering (',' ordering)*
            | keyword=(LIMIT | OFFSET) INTEGER
            ;
ordering    : column direction=('asc' | 'desc')? ;

AND         : 'and' ;
OR          : 'or' ;
IN          : 'in' ;
IS_NULL     : 'is null' ;
IS_NOT_NULL : 'is not null' ;
GROUP_BY    : 'group by' ;
ORDER_BY    : 'order by' ;
LIMIT       : 'limit' ;
OFFSET      : 'offset' ;
TRUE        : 'true' ;
FALSE       : 'false' ;
OPEN        : '(' ;
END         : '}' ;

INTEGER     : '-'? DIGITS ;
REAL        : '-'? DIGITS '.' DIGITS ([eE] [+-]? DIGITS)? ;
STRING      : '"' (~["\\] | '\\' .)* '"' | '\'' (~['\\] | '\\' .)* '\'' ;
WORD        : [a-zA-Z0-9_]+ '?'? ;
// One token, since its segments follow other rules than the rest of a query.
PATH        : ('facts' | 'trusted' | 'parameters') ('.' (MATCH | (BARE | QUOTED) INDEX?))+ ;
SPACE       : [ \t\r\n\f\u000B]+ -> skip ;
STRAY       : . ;

fragment DIGITS : [0-9]+ ;
fragment INDEX  : '[' DIGITS ']' ;
fragment BARE   : ~[ \t\r\n\f\u000B.",[\]!<=>~]+ ;
// A quote ends the segment only if what follows could follow a segment.
fragment QUOTED : '"' (~["\r\n] | '"'+ ~[ \t\r\n\f\u000B.",[\]!<=>~)}])* '"'+ ;
fragment MATCH  : 'match(' ('"' ~["\r\n]* '"' | ~[()\r\n]*) ')' ;
