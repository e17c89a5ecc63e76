# A configuration as a company has it: a remote backend, a profile, a role, and a guard against the wrong account.

terraform {
  backend "http" {}
}

provider "aws" {
  profile             = "prod"
  allowed_account_ids = ["444455556666"]

  assume_role {
    role_arn     = "arn:aws:iam::444455556666:role/deploy"
    session_name = "terraform"
  }
}

provider "aws" {
  alias               = "without_role"
  profile             = "prod"
  allowed_account_ids = ["111122223333"]
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_lb_target_group" "web" {
  name     = "web"
  protocol = "HTTP"
  port     = 80
  vpc_id   = aws_vpc.main.id
}

resource "aws_lb_target_group" "function" {
  provider    = aws.without_role
  name        = "function"
  target_type = "lambda"
}

output "group" {
  value = aws_lb_target_group.web.arn
}
