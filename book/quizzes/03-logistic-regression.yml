- question: |
    In a fitted logistic model, one feature has the weight $\ln 2$. That feature rises by one unit
    while the others stay fixed. What happens to a probability that was $0.5$?
  options:
    - text: |
        It doubles, to $1$.
      why: |
        It is the odds that double. No finite score gives the probability $1$.
    - text: |
        It rises to $2/3$.
      correct: true
      why: |
        The odds are multiplied by $e^{\ln 2} = 2$, from $1$ to $2$, and odds of $2$ are a
        probability of $2/3$.
    - text: |
        It rises by $\ln 2$.
      why: |
        The log-odds rise by $\ln 2$. The probability is their sigmoid, and cannot pass $1$.
    - text: |
        That depends on the values of the other features.
      why: |
        They act only through the score, and a probability of $0.5$ tells us that the score was $0$.
- question: |
    Four examples have inputs of the same length. Which contributes the longest vector to the
    gradient of the logistic loss?
  options:
    - text: |
        The one with margin $5$.
      why: |
        It is confidently right. Its wrong label has probability $\sigma(-5)$, so it hardly pulls.
    - text: |
        The one with margin $0$.
      why: |
        It contributes most to the Hessian, through $p(1 - p)$. Its pull is only $\frac12$.
    - text: |
        The one with margin $1$.
      why: |
        The margin $1$ is special for the hinge loss, but not here. Its pull is $\sigma(-1)$, about
        $0.27$.
    - text: |
        The one with margin $-5$.
      correct: true
      why: |
        Each example pulls with the probability given to its wrong label, $\sigma(-m)$, which here
        is nearly $1$.
- question: |
    The data are separable and $\lambda = 0$. Which statement about the objective is true?
  options:
    - text: |
        It is convex, and has no minimiser.
      correct: true
      why: |
        Scaling up a separating $\boldsymbol{\theta}$ brings the objective as near to $0$ as we
        like, but every loss stays positive.
    - text: |
        Every separating hyperplane minimises it.
      why: |
        That is true of the zero-one loss. The logistic loss still falls when the margins grow.
    - text: |
        It is no longer convex.
      why: |
        The Hessian is positive semidefinite on any data. Convexity does not promise a minimum.
    - text: |
        It falls to $-\infty$.
      why: |
        It is a sum of positive losses. The weights grow without bound, but the objective does not
        fall below $0$.
- question: |
    Your gradient forgets the term $2\lambda\mathbf{w}$. Which comparison with central differences
    reveals the fault?
  options:
    - text: |
        At $\mathbf{w} = \mathbf{0}$, with $\lambda = 1$ and $h = 10^{-5}$.
      why: |
        The forgotten term is zero at this point, so the wrong gradient passes.
    - text: |
        At a random $\mathbf{w}$, with $\lambda = 1$ and $h = 10^{-20}$.
      why: |
        So small a step is lost in rounding. Every difference comes out as $0$, and a right gradient
        fails too.
    - text: |
        At a random $\mathbf{w}$, with $\lambda = 1$ and $h = 10^{-5}$.
      correct: true
      why: |
        The forgotten term is not zero, and at this step the differences are good to many digits.
    - text: |
        At a random $\mathbf{w}$, with $\lambda = 0$ and $h = 10^{-5}$.
      why: |
        Without a penalty there is nothing to forget, so the wrong gradient passes.
